// A button that opens a panel below itself.

import { h } from "../lib/dom.js";

/** `content` is called each time that it opens. Escape, a link and a click elsewhere close it. */
export function menu(button, content) {
  const panel = h("div.menu", { popover: "auto" });
  button.popoverTargetElement = panel;
  panel.onbeforetoggle = ({ newState }) => {
    if (newState !== "open") return;
    panel.replaceChildren(h("div.items", content()));
    const box = button.getBoundingClientRect();
    const isOnLeft = box.left + box.right < innerWidth;
    const [left, right] =
      isOnLeft ? [`${box.left}px`, "auto"] : ["auto", `${innerWidth - box.right}px`];
    panel.style.inset = `${box.bottom + 4}px ${right} auto ${left}`;
  };
  panel.onclick = ({ target }) => target.closest("a") && panel.hidePopover();
  return h("span.has-menu", button, panel);
}
