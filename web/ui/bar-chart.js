// Bars in the order of time, with their median. Each leads somewhere.

import { h, onResize, patch, s } from "../lib/dom.js";
import { clock, day } from "../lib/format.js";
import { navigate } from "../lib/router.js";
import { glyph, toneOf } from "../lib/states.js";
import { stepped } from "./chart-keys.js";
import { hideTooltip, showTooltip } from "./tooltip.js";

const [HEIGHT_PX, TOP_PX, BOTTOM_PX, LEFT_PX] = [190, 20, 24, 62];
const BASE_PX = HEIGHT_PX - BOTTOM_PX;
const WIDEST_SLOT_PX = 72;
const WIDEST_BAR_PX = 28;
const LABEL_GAP_PX = 110;
const MARK_PX = 12;

const ROUND_STEPS = {
  count: Array.from({ length: 19 }, (_, power) => [1, 2, 5].map((n) => n * 10 ** power)).flat(),
  bytes: Array.from({ length: 60 }, (_, power) => 2 ** power),
  ms: [1, 2, 5, 10, 20, 50, 100, 200, 500].concat(
    [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 21_600, 43_200, 86_400]
      .map((seconds) => seconds * 1000)),
};

/** Round values from zero to at least `most`, in at most four steps. */
function roundLevels(most, unit) {
  const steps = ROUND_STEPS[unit];
  const largest = steps.at(-1);
  const step = steps.find((each) => 4 * each >= most) ?? largest * Math.ceil(most / 4 / largest);
  return Array.from({ length: Math.max(1, Math.ceil(most / step)) + 1 }, (_, i) => i * step);
}

/**
 * `show({label, bars, unit, format, typical})`, where `unit` is "ms", "bytes" or "count", and each
 * bar is `{at, value, state, href, details()}`. One with a `state` has its colour and its shape.
 */
export class BarChart {
  #data = null;
  #active = -1;
  #picture = s("svg", { height: HEIGHT_PX, width: "100%", "aria-hidden": true });
  #spoken = h("div.spoken", { "aria-live": "polite" });

  constructor(signal) {
    this.element = h("div.bar-chart", {
      role: "group",
      tabindex: 0,
      onpointermove: (event) => this.#point(this.#barAt(event), event),
      onpointerleave: (event) => event.pointerType === "touch" || this.#point(-1),
      onblur: () => this.#point(-1),
      onclick: (event) => this.#open(this.#barAt(event)),
      onkeydown: (event) => this.#onKey(event),
    }, this.#picture, this.#spoken);
    onResize(this.element, () => this.#draw(), signal);
  }

  show(data) {
    this.#data = data;
    this.element.ariaLabel = `${data.label}. The arrow keys go through them, and Enter opens one.`;
    this.element.hidden = !data.bars.length;
    this.#draw();
  }

  get #slotPx() {
    return Math.min(WIDEST_SLOT_PX, (this.#picture.clientWidth - LEFT_PX) / this.#data.bars.length);
  }

  #draw() {
    const width = this.#picture.clientWidth;
    if (!this.#data?.bars.length || width <= LEFT_PX) return;
    const { bars, unit, format, typical } = this.#data;
    const levels = roundLevels(Math.max(...bars.map((bar) => bar.value)), unit);
    const y = (value) => BASE_PX - (Math.max(0, value) / levels.at(-1)) * (BASE_PX - TOP_PX);
    const across = (selector, value) =>
      s(selector, { x1: LEFT_PX, x2: width, y1: y(value), y2: y(value) });
    const slotPx = this.#slotPx;
    patch(this.#picture,
      levels.map((level) => [
        across("line.level", level),
        s("text.amount", { x: LEFT_PX - 8, y: y(level) + 4 }, level ? round(format(level)) : "0"),
      ]),
      s("rect.cursor", { y: 0, height: BASE_PX, width: slotPx, x: 0, visibility: "hidden" }),
      bars.map((bar, i) => barShape(bar, LEFT_PX + i * slotPx, slotPx, y(bar.value))),
      typical != null && across("line.median", typical),
      timeLabels(bars, slotPx, width));
    this.#placeCursor();
  }

  #barAt({ clientX }) {
    const x = clientX - this.#picture.getBoundingClientRect().left - LEFT_PX;
    const position = Math.floor(x / this.#slotPx);
    return position in this.#data.bars ? position : -1;
  }

  #point(position, where) {
    this.#active = position;
    const bar = this.#data.bars[position];
    this.element.classList.toggle("leads", Boolean(bar?.href));
    this.#placeCursor();
    if (bar) showTooltip(where, bar.details());
    else hideTooltip();
  }

  #placeCursor() {
    const cursor = this.#picture.querySelector(".cursor");
    cursor?.setAttribute("x", LEFT_PX + this.#active * this.#slotPx);
    cursor?.setAttribute("visibility", this.#active < 0 ? "hidden" : "visible");
  }

  #open(position) {
    const url = this.#data.bars[position]?.href;
    if (url) navigate(url);
  }

  #onKey(event) {
    if (event.key === "Enter") this.#open(this.#active);
    const { bars } = this.#data;
    const position = stepped(event, this.#active, bars.length);
    if (position === null) return;
    const { left, top } = this.#picture.getBoundingClientRect();
    const clientX = left + LEFT_PX + position * this.#slotPx;
    this.#point(position, { clientX, clientY: top + BASE_PX });
    patch(this.#spoken, bars[position].details());
  }
}

function round(text) {
  return text.replace(/\.0(?!\d)/, "");
}

function barShape({ state }, left, slotPx, y) {
  const width = Math.max(1, Math.min(WIDEST_BAR_PX, slotPx * 0.7));
  const top = Math.min(y, BASE_PX - 1.5);
  const mark = state && glyph(state);
  const centred = (px) => left + (slotPx - px) / 2;
  const place = { x: centred(MARK_PX), y: top - MARK_PX - 3, width: MARK_PX, height: MARK_PX };
  return [
    s(state ? `rect.bar.marked.tone-${toneOf(state)}` : "rect.bar", {
      x: centred(width), y: top, width, height: BASE_PX - top, rx: Math.min(2, width / 3),
    }),
    mark && s("svg", place, mark),
  ];
}

/** Each gives its day where that differs from the one before, and its time unless days are few. */
function timeLabels(bars, slotPx, width) {
  const every = Math.ceil(LABEL_GAP_PX / slotPx);
  const firstX = LEFT_PX + Math.max(0, slotPx - WIDEST_BAR_PX) / 2;
  const chosen = bars
    .map(({ at }, i) => ({ at, x: firstX + i * slotPx }))
    .filter(({ x }, i) => i % every === 0 && x + 0.8 * LABEL_GAP_PX < width);
  const days = new Set(chosen.map(({ at }) => day(at)));
  const hasOwnDays = chosen.length > 1 && days.size === chosen.length;
  const isBrief = Date.parse(bars.at(-1).at) - Date.parse(bars[0].at) < 600_000;
  const timeOf = (at) => clock(at).slice(0, isBrief ? 8 : 5);
  return chosen.map(({ at, x }, i) => {
    const isNewDay = i === 0 || day(at) !== day(chosen[i - 1].at);
    if (!isNewDay && timeOf(at) === timeOf(chosen[i - 1].at)) return null;
    const text = hasOwnDays ? day(at) : `${isNewDay ? day(at).slice(5) : ""} ${timeOf(at)}`;
    return s("text", { x, y: HEIGHT_PX - 6 }, text);
  });
}
