// What the shapes mean, painted by the code that paints the lanes.

import { Surface } from "../../lib/canvas.js";
import { h } from "../../lib/dom.js";
import { paintBars } from "./paint-bars.js";
import { paintMark } from "./paint-marks.js";

/** One millisecond is one pixel. */
const VIEW = { from: 0, to: Infinity, widthPx: 100, xOf: (time) => time, timeAt: (x) => x };
const RUN = {
  state: "succeeded", queued: 1, start: 1, end: 15,
  count: 1, failed: 0, made: [], track: 0, tracks: 1,
};

const run = (fields, view = VIEW) => (context) =>
  paintBars(context, [{ ...RUN, ...fields }], view, 0, () => []);
const mark = (kind, x, y = 0) => (context) => paintMark(context, { kind }, x, y);

/** Each has its words, its width and its painter. */
const ENTRIES = [
  ["New version", 24, run({ made: [{}] })],
  ["No change", 24, run({ isUnchanged: true })],
  ["Running", 19, run({ state: "running", end: null }, { ...VIEW, xOf: (x) => Math.min(x, 18) })],
  ["Failed", 29, run({ state: "failed", failed: 1 })],
  ["Lost", 29, run({ state: "lost", failed: 1 })],
  ["Cancelled", 29, run({ state: "cancelled", failed: 1 })],
  ["Queued", 19, run({ start: 15, end: 18 })],
  ["Retry", 19, run({ queued: 15, start: 15, end: 18, retried: { end: -1 } })],
  ["Many runs", 9, run({ count: 2, end: 8 })],
  ["Outside change", 9, mark("dataset.changed", 4, 10)],
  ["Definition", 10, mark("job.changed", 1, 0)],
  ["Check passed", 9, mark("check.passed", 4, -7)],
  ["Check failed", 12, mark("check.failed", 6, -7)],
  ["Cron", 12, mark("cron", 6)],
];

export function legend(signal) {
  const entries = ENTRIES.map(([words, widthPx, paint]) => {
    const { element } = new Surface(signal, paint);
    const style = { width: `${widthPx}px` };
    return h("li", h("span.swatch", { style, "aria-hidden": true }, element), words);
  });
  return h("ul.timeline-legend", { "aria-label": "Legend", tabindex: 0 }, entries);
}
