// Modal dialogs. The browser keeps the focus inside, and gives it back afterwards.

import { h, patch } from "../lib/dom.js";
import { iconButton } from "./icons.js";
import { prose } from "./text.js";

/** Shows it, and returns it. It is removed when it closes. */
export function showDialog(title, ...content) {
  const close = iconButton("close", "Close", () => dialog.close());
  const dialog = showBare("dialog.dialog", title, h("header", h("h2", title), close), content);
  return dialog;
}

/** The same, without a heading. */
export function showBare(selector, name, ...content) {
  const dialog = h(selector, {
    "aria-label": name,
    onclose: () => dialog.remove(),
    onpointerdown: (event) => event.target === dialog && dialog.close(),
  }, h("div", content));
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/** Resolves to whether the user went ahead. */
export function confirmed(title, explanation, verb) {
  return new Promise((resolve) => {
    const dialog = showDialog(
      title,
      h("div.body", explanation),
      h("footer",
        h("button.button", { onclick: () => dialog.close(), autofocus: true }, "Back"),
        h("button.button.primary", { onclick: () => dialog.close("yes") }, verb),
      ),
    );
    dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes"));
  });
}

/** The async `send` gets the form's data. If it is refused, the dialog says why and stays open. */
export function showForm(title, verb, fields, send) {
  const problem = h("p.problem", { role: "alert" });
  const submit = h("button.button.primary", { type: "submit" }, verb);

  async function onsubmit(event) {
    event.preventDefault();
    submit.disabled = true;
    try {
      await send(new FormData(event.target));
      dialog.close();
    } catch (error) {
      patch(problem, prose(error.message));
      submit.disabled = false;
    }
  }

  const dialog = showDialog(title, h("form", { onsubmit },
    h("div.body", fields, problem),
    h("footer",
      h("button.button", { type: "button", onclick: () => dialog.close() }, "Back"), submit)));
}

export function lineField(name, title, attributes = {}) {
  return h("label.stacked", title, h("span.field", h("input", { name, ...attributes })));
}

export function textField(name, title, attributes = {}, text = null) {
  return h("label.stacked", title, h("textarea", { name, rows: 3, ...attributes }, text));
}
