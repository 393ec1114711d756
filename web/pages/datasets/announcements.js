// What people have announced of a dataset and of those upstream, and announcing something.

import { get, post } from "../../lib/api.js";
import { h, patch } from "../../lib/dom.js";
import { counted } from "../../lib/format.js";
import { mayOperate } from "../../lib/session.js";
import { showDialog } from "../../ui/dialog.js";
import { icon } from "../../ui/icons.js";
import { datasetLink, prose, since } from "../../ui/text.js";
import { toast } from "../../ui/toast.js";
import { rewires } from "../details/hints.js";
import { liveCard } from "../details/subject-page.js";
import { folded } from "../details/tables.js";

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
  const field = h("textarea", {
    rows: 4, maxlength: MOST_CHARACTERS, required: true, autofocus: true, "aria-label": "Message",
  });
  const problem = h("span.problem", { role: "alert" });

  async function onsubmit(event) {
    event.preventDefault();
    try {
      toast(outcome(await post("announce", { dataset, message: field.value })));
      dialog.close();
    } catch (error) {
      patch(problem, prose(error.message));
    }
  }

  const dialog = showDialog("Announce", h("form", { onsubmit },
    h("div.body.description-editor",
      h("p.muted", "It goes to the owners of ", h("b.which", dataset),
        " and of all that is downstream, and shows on their datasets' pages."),
      field, problem),
    h("footer",
      h("button.button", { type: "button", onclick: () => dialog.close() }, "Back"),
      h("button.button.primary", "Announce"))));
}

function outcome({ told, without_contact: unreachable }) {
  const lacking =
    unreachable.length ? ` No contact for ${counted(unreachable.length, "owner")}.` : "";
  return `Announced${told.length ? ` to ${counted(told.length, "owner")}` : ""}.${lacking}`;
}
