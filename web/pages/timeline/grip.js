// The edge by which the panel is resized: its left, or its top where it is a sheet.

import { h } from "../../lib/dom.js";
import { clamp } from "../../lib/maths.js";

const [LEAST, MOST, KEY_STEP] = [20, 80, 4];
const isSheet = matchMedia("(max-width: 720px)");

/** The size is a percentage of the panel's parent, and is remembered in this browser. */
export function grip(panel) {
  const storageKey = () => (isSheet.matches ? "timeline sheet" : "timeline panel");
  const element = h("div.timeline-grip", {
    role: "separator",
    tabindex: 0,
    "aria-label": "Size of the panel",
    "aria-valuemin": LEAST,
    "aria-valuemax": MOST,
    onpointerdown: (event) => element.setPointerCapture(event.pointerId),
    onpointermove: (event) => element.hasPointerCapture(event.pointerId) && drag(event),
    onkeydown: (event) => {
      const step = { ArrowLeft: 1, ArrowUp: 1, ArrowRight: -1, ArrowDown: -1 }[event.key];
      if (step) resize(Number(element.ariaValueNow) + step * KEY_STEP);
    },
  });

  function drag({ clientX, clientY }) {
    const { right, bottom, width, height } = panel.parentElement.getBoundingClientRect();
    resize(100 * (isSheet.matches ? (bottom - clientY) / height : (right - clientX) / width));
  }

  function resize(percent) {
    const kept = clamp(percent, LEAST, MOST);
    panel.style.flexBasis = `${kept}%`;
    element.ariaValueNow = Math.round(kept);
    element.ariaOrientation = isSheet.matches ? "horizontal" : "vertical";
    localStorage.setItem(storageKey(), kept);
  }

  resize(Number(localStorage.getItem(storageKey())) || (isSheet.matches ? 60 : 36));
  return element;
}
