// A canvas that fills its box, stays sharp, and is drawn at most once a frame.

import { h, onResize } from "./dom.js";
import { onTheme } from "./theme.js";

export class Surface {
  element = h("canvas.surface");
  width = 0;
  height = 0;
  #context = this.element.getContext("2d");
  #frame = 0;
  #draw;

  /** `draw` gets a cleared context that counts in CSS pixels. */
  constructor(signal, draw, onResized = () => {}) {
    this.#draw = draw;
    onResize(this.element, ({ width, height }) => {
      Object.assign(this, { width, height });
      onResized();
      this.#paint();
    }, signal);
    onTheme(() => this.redraw(), signal);
    signal.addEventListener("abort", () => (this.width = 0));
  }

  redraw() {
    this.#frame ||= requestAnimationFrame(() => {
      this.#frame = 0;
      this.#paint();
    });
  }

  /** Where a pointer event is, in the same pixels. */
  pointOf(event) {
    const box = this.element.getBoundingClientRect();
    return { x: event.clientX - box.left, y: event.clientY - box.top };
  }

  #paint() {
    if (!this.width || !this.height) return;
    const [width, height] = [this.width, this.height].map((n) => Math.round(n * devicePixelRatio));
    if (this.element.width !== width || this.element.height !== height) {
      Object.assign(this.element, { width, height });
    }
    this.#context.reset();
    this.#context.scale(devicePixelRatio, devicePixelRatio);
    this.#draw(this.#context);
  }
}

/** The text, or as much of its start as fits with an ellipsis. */
export function fitted(context, text, widthPx) {
  if (context.measureText(text).width <= widthPx) return text;
  const letters = [...text];
  let [fits, overflows] = [0, letters.length];
  while (overflows - fits > 1) {
    const middle = (fits + overflows) >> 1;
    const isWider = context.measureText(`${letters.slice(0, middle).join("")}…`).width > widthPx;
    [fits, overflows] = isWider ? [fits, middle] : [middle, overflows];
  }
  return fits ? `${letters.slice(0, fits).join("")}…` : "";
}
