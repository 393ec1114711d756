// The form in which a description is edited. It may be drawn again while it is open.

import { h, patch } from "../../lib/dom.js";
import { prose } from "../../ui/text.js";

/** `save` takes the new text, and may be refused. `close` follows it, or comes in its place. */
export function descriptionEditor({ text, label = "Description", rows = 3, note, save, close }) {
  async function onsubmit(event) {
    event.preventDefault();
    const form = event.currentTarget;
    try {
      await save(form.querySelector("textarea").value.trim());
      close();
    } catch (error) {
      patch(form.querySelector(".problem"), prose(error.message));
    }
  }

  function onkeydown(event) {
    if (event.key === "Escape") close();
    else if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) onsubmit(event);
  }

  return h("form.description-editor", { onsubmit, onkeydown },
    h("textarea", { rows, "aria-label": label }, text),
    h("div.row",
      h("button.button.primary", "Save"),
      h("button.button", { type: "button", onclick: close }, "Discard"),
      note && h("span.muted", note),
      h("span.problem", { role: "alert" })));
}
