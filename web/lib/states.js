// Each state's shape and colour, for pages and canvases alike. No two that meet share a shape.

import { h, s } from "./dom.js";
import { colour } from "./theme.js";

export const JOB_STATES = [
  "failed", "blocked", "running", "queued", "outdated", "waiting", "paused", "ok",
];

const DISC = "M8 1.5a6.5 6.5 0 1 0 0 13a6.5 6.5 0 1 0 0-13z";
const RING = "M8 2.3a5.7 5.7 0 1 0 0 11.4a5.7 5.7 0 1 0 0-11.4z";
const DIAMOND = "M8 .6l7.4 7.4L8 15.4L.6 8z";

// On a grid of 16: `fill` and `line` take the tone, and `ink` is drawn on the fill.
const GOOD = { tone: "ok", fill: DISC, ink: "M5.2 8.2l2 2l3.6-4.2" };
const BAD = {
  tone: "failed",
  fill: "M4 1.8h8a2.2 2.2 0 0 1 2.2 2.2v8a2.2 2.2 0 0 1-2.2 2.2" +
    "H4a2.2 2.2 0 0 1-2.2-2.2V4A2.2 2.2 0 0 1 4 1.8z",
  ink: "M5.6 5.6l4.8 4.8m0-4.8l-4.8 4.8",
};
const UNKNOWN = { tone: "failed", fill: DIAMOND, ink: "M8 4.8v3.6M8 11v.1" };
const BUSY = { tone: "running", line: RING, fill: "M6.4 5l4.8 3l-4.8 3z" };
const EMPTY = { tone: "idle", line: RING };

const SHAPES = {
  ok: GOOD,
  succeeded: GOOD,
  present: GOOD,
  passed: GOOD,
  failed: BAD,
  unreadable: BAD,
  running: BUSY,
  changing: BUSY,
  waiting: EMPTY,
  missing: EMPTY,
  queued: { tone: "queued", line: `${RING}M8 5v3.2l2 1.3` },
  blocked: {
    tone: "blocked",
    fill: "M5.3 1.5h5.4l3.8 3.8v5.4l-3.8 3.8H5.3l-3.8-3.8V5.3z",
    ink: "M5 8h6",
  },
  outdated: { tone: "outdated", line: "M8 2.3l6.2 11H1.8zM8 7v2.2M8 11.2v.1" },
  late: { tone: "outdated", fill: DISC, ink: "M8 4.6v3.6l2.3 1.5" },
  paused: { tone: "idle", fill: "M3.5 2.5h3.3v11H3.5zM9.2 2.5h3.3v11H9.2z" },
  cancelled: { tone: "idle", line: `${RING}M4 12l8-8` },
  lost: UNKNOWN,
  broken: UNKNOWN,
  warned: { tone: "outdated", fill: "M8 1.2l7.3 13H.7z", ink: "M8 6.3v3.2M8 11.9v.1" },
  skipped: { tone: "idle", line: "M3 4l4 4l-4 4M9 4l4 4l-4 4" },
  imported: { tone: "idle", line: "M8 2.5v7M5.2 6.9L8 9.7l2.8-2.8M2.7 10v3.3h10.6V10" },
  gone: { tone: "outdated", line: "M2.5 4.2h11M6.2 4V2.3h3.6V4M4 4.5l.6 9.2h6.8l.6-9.2" },
  column: { tone: "idle", line: "M2.5 3h11v10h-11z", fill: "M6 3h4v10H6z" },
  expired: { tone: "idle", line: "M4 8h8" },
};

const paths = new Map();

/** The name of a state's colour token. It has a "-soft" one for backgrounds. */
export function toneOf(state) {
  return shapeOf(state).tone;
}

export function glyph(state) {
  const shape = shapeOf(state);
  const parts = ["fill", "line", "ink"].filter((part) => shape[part]);
  return s(
    `svg.glyph.tone-${shape.tone}`,
    { viewBox: "0 0 16 16", role: "img", "aria-label": state },
    parts.map((part) => s(`path.${part}`, { d: shape[part] })),
  );
}

/** The glyph, and the state in words. */
export function badge(state, text = state) {
  const mark = glyph(state);
  mark.ariaHidden = "true";
  return h(`span.badge.tone-${toneOf(state)}`, mark, text);
}

/** The glyph on a canvas, centred on a point. */
export function drawGlyph(context, state, x, y, sizePx = 14) {
  const { tone, fill, line, ink } = shapeOf(state);
  context.save();
  context.translate(x - sizePx / 2, y - sizePx / 2);
  context.scale(sizePx / 16, sizePx / 16);
  Object.assign(context, { lineWidth: 1.6, lineCap: "round", lineJoin: "round" });
  context.fillStyle = context.strokeStyle = colour(tone);
  if (fill) context.fill(pathOf(fill));
  if (line) context.stroke(pathOf(line));
  context.strokeStyle = colour("surface");
  if (ink) context.stroke(pathOf(ink));
  context.restore();
}

function shapeOf(state) {
  return SHAPES[state] ?? EMPTY;
}

function pathOf(data) {
  if (!paths.has(data)) paths.set(data, new Path2D(data));
  return paths.get(data);
}
