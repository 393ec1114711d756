// What people have announced of a dataset and of those upstream, and announcing something.

import { get, post } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { counted } from "../../lib/format.js";
import { rewires } from "../../lib/news.js";
import { mayOperate } from "../../lib/session.js";
import { liveCard } from "../../ui/blocks.js";
import { showForm, textField } from "../../ui/dialog.js";
import { icon } from "../../ui/icons.js";
import { folded } from "../../ui/tables.js";
import { datasetLink, since } from "../../ui/text.js";
import { toast } from "../../ui/toast.js";

const MOST_SHOWN = 3;
const MOST_CHARACTERS = 2000;

export function announcementsCard(subject) {
  const { element, draw } = liveCard("Announcements");
  const entry = ({ id, dataset, text, author, at }) => h("div.announcement", { "data-key": id },
    h("p", text),
    h("p.muted", `${author}, `, since(at),
      dataset !== subject.name && [", upstream on ", datasetLink(dataset)]));
  subject.watch(async () => {
    const made = await get("announcements", { dataset: subject.name }, subject.signal);
    draw(null, folded(made.map(entry), MOST_SHOWN));
  }, { events: (event) => event.kind === "announcement.made" || rewires(event) });
  return element;
}

export function announceButton(dataset) {
  return mayOperate() &&
    h("button.button", { onclick: () => announceDialog(dataset) }, icon("megaphone"), "Announce");
}

function announceDialog(dataset) {
  showForm("Announce", "Announce", [
    h("p.muted", "It goes to the owners of ", h("b.which", dataset),
      " and of all that is downstream, and shows on their datasets' pages."),
    textField("message", "Message",
      { maxlength: MOST_CHARACTERS, required: true, autofocus: true }),
  ], async (form) =>
    toast(outcome(await post("announce", { dataset, message: form.get("message") }))));
}

function outcome({ told, without_contact: unreachable }) {
  const lacking =
    unreachable.length ? ` No contact for ${counted(unreachable.length, "owner")}.` : "";
  return `Announced${told.length ? ` to ${counted(told.length, "owner")}` : ""}.${lacking}`;
}
