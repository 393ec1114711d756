// A small plot of one or two values over time, on a scale that fits them.

import { h, onResize, patch, s } from "../lib/dom.js";
import { clock, day, moment } from "../lib/format.js";
import { facts } from "./blocks.js";
import { stepped } from "./chart-keys.js";
import { hideTooltip, showTooltip } from "./tooltip.js";

const [HEIGHT_PX, TOP_PX, BOTTOM_PX, SIDE_PX] = [112, 18, 34, 4];
const BASE_PX = HEIGHT_PX - BOTTOM_PX;
const MOST_DOTS = 30;

/**
 * `show({title, points, names, format})`, where each point is `{at, values}`, oldest first, and
 * `names` has one for each of its values. With two, what lies between them is shaded.
 */
export class LineChart {
  #data = { points: [] };
  #active = -1;
  #caption = h("figcaption");
  #picture = s("svg", { height: HEIGHT_PX, width: "100%", "aria-hidden": true });
  #spoken = h("div.spoken", { "aria-live": "polite" });

  constructor(signal) {
    this.element = h("figure.line-chart", {
      tabindex: 0,
      hidden: true,
      onpointermove: (event) => this.#point(this.#nearest(event), event),
      onpointerleave: () => this.#point(-1),
      onblur: () => this.#point(-1),
      onkeydown: (event) => this.#onKey(event),
    }, this.#caption, this.#picture, this.#spoken);
    onResize(this.element, () => this.#draw(), signal);
  }

  show(data) {
    const { title, points, format } = (this.#data = data);
    this.element.hidden = points.length < 2;
    this.element.ariaLabel = `${title} over time. The arrow keys go through it.`;
    patch(this.#caption, h("span", title), h("b", points.at(-1)?.values.map(format).join(" – ")));
    this.#draw();
  }

  #x(position) {
    const times = [0, position, -1].map((each) => Date.parse(this.#data.points.at(each).at));
    const share = (times[1] - times[0]) / (times[2] - times[0] || 1);
    return SIDE_PX + share * (this.#picture.clientWidth - 2 * SIDE_PX);
  }

  #draw() {
    const { points, format } = this.#data;
    const width = this.#picture.clientWidth;
    if (points.length < 2 || !width) return;
    const all = points.flatMap((point) => point.values);
    const [low, high] = [Math.min(...all), Math.max(...all)];
    const y = (value) =>
      BASE_PX - (high > low ? (value - low) / (high - low) : 0.5) * (BASE_PX - TOP_PX);
    const lines = points[0].values.map((_, n) =>
      points.map((point, i) => [this.#x(i), y(point.values[n])]));
    const level = (value, offset) => [
      s("line.level", { x1: 0, x2: width, y1: y(value), y2: y(value) }),
      s("text", { x: 0, y: y(value) + offset }, format(value)),
    ];
    const hasDot = (i) => points.length <= MOST_DOTS || i === this.#active;
    const cursor = points[this.#active] && this.#x(this.#active);
    patch(this.#picture,
      level(high, -7), high > low && level(low, 14),
      lines[1] && s("polygon.band", { points: [...lines[0], ...lines[1].toReversed()].join(" ") }),
      cursor && s("line.cursor", { x1: cursor, x2: cursor, y1: TOP_PX, y2: BASE_PX }),
      lines.map((line) => [
        s("polyline", { points: line.join(" ") }),
        line.map(([cx, cy], i) => hasDot(i) && s("circle", { cx, cy, r: 2.5 })),
      ]),
      timeLabels(points[0].at, points.at(-1).at, width));
  }

  #nearest({ clientX }) {
    const x = clientX - this.#picture.getBoundingClientRect().left;
    const distances = this.#data.points.map((_, i) => Math.abs(this.#x(i) - x));
    return distances.indexOf(Math.min(...distances));
  }

  #details(position) {
    const { points, names, format } = this.#data;
    const { at, values } = points[position];
    return [
      h("p.tip-title", h("b", moment(at))),
      facts(names.map((name, n) => [name, format(values[n])])),
    ];
  }

  #point(position, where) {
    this.#active = position;
    this.#draw();
    if (position < 0) hideTooltip();
    else showTooltip(where, this.#details(position));
  }

  #onKey(event) {
    const position = stepped(event, this.#active, this.#data.points.length);
    if (position === null) return;
    const { left, top } = this.#picture.getBoundingClientRect();
    this.#point(position, { clientX: left + this.#x(position), clientY: top + BASE_PX });
    patch(this.#spoken, this.#details(position));
  }
}

function timeLabels(first, last, width) {
  const format = day(first) === day(last) ? clock : day;
  return [
    s("text", { x: 0, y: HEIGHT_PX - 2 }, format(first)),
    s("text", { x: width, y: HEIGHT_PX - 2, "text-anchor": "end" }, format(last)),
  ];
}
