// The top of a job's or dataset's page, with the description that operators can edit.

import { post } from "../../lib/api.js";
import { h, patch } from "../../lib/dom.js";
import { href } from "../../lib/router.js";
import { mayOperate } from "../../lib/session.js";
import { badge } from "../../lib/states.js";
import { groupUrl } from "../../ui/groups.js";
import { icon, iconButton } from "../../ui/icons.js";
import { viewLinks } from "../../ui/text.js";
import { descriptionEditor } from "./description-editor.js";

/** Returns the element, and the function that draws it with a state and the buttons. */
export function heading(subject) {
  const { kind, name } = subject;
  const [top, about, buttons] = [h("div.heading"), h("div.row.about"), h("div.row.actions")];
  const list = `/${kind}s`;

  function draw(state, actions) {
    const { owner, tags, terms = [], imported } = subject.value;
    patch(top, h("h1.name", name), badge(state));
    const node = `${kind}:${name}`;
    patch(buttons, viewLinks(!imported && { related: node }, { name: node }), actions);
    patch(about,
      h("a", { href: list, title: `All ${kind}s` }, icon(kind), kind === "job" ? "Job" : "Dataset"),
      owner && h("a", { href: groupUrl("owner", owner), title: "Owner" }, icon("user"), owner),
      terms.map((term) =>
        h("a", { href: groupUrl("term", term), title: "Term" }, icon("book"), term)),
      tags.map((tag) => h("a.chip", { href: href(list, { tag }), title: "Tag" }, tag)));
  }

  const names = h("div.identity", top, about, description(subject));
  return { element: h("header.subject-heading", names, buttons), draw };
}

function description(subject) {
  const shown = h("div.description");
  const element = h("div", shown);

  function edit() {
    shown.hidden = true;
    element.append(editor(subject, () => {
      element.lastChild.remove();
      shown.hidden = false;
      shown.querySelector("button").focus();
    }));
    element.querySelector("textarea").focus();
  }

  subject.follow(({ description: text }) => patch(shown,
    h("p", text),
    mayOperate() && (text
      ? iconButton("edit", "Edit the description", edit)
      : h("button.button.quiet", { onclick: edit }, icon("edit"), "Add a description"))));
  return element;
}

function editor(subject, close) {
  const { description: text, origin } = subject.value;
  const note = origin && `Applying ${origin} again will replace it.`;

  async function save(description) {
    await post("describe", { [subject.kind]: subject.name, description });
    subject.update({ ...subject.value, description });
  }

  return descriptionEditor({ text, note, save, close });
}
