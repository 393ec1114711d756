// Where things are on the canvas, for painting and for pointing alike.

import { clamp } from "../../lib/maths.js";
import { now } from "../../lib/session.js";

export const AXIS_PX = 30;
export const ROW_PX = 28;
const BAR_PX = 14;
const STACK_PX = 22;
const NARROWEST_PX = 3;
/** Far enough outside to be cut off, and near enough for a canvas to keep its precision. */
const OVERHANG_PX = 40;

/** The box of a bar in a row whose top is at `rowY`. */
export function boxOf(bar, view, rowY) {
  const left = Math.round(nearby(view.xOf(bar.start), view));
  const right = Math.round(nearby(view.xOf(endOf(bar)), view));
  const allPx = bar.tracks > 1 ? STACK_PX : BAR_PX;
  const pitchPx = Math.floor((allPx + 1) / bar.tracks);
  return {
    x: left,
    y: rowY + (ROW_PX - allPx) / 2 + bar.track * pitchPx,
    width: Math.max(right - left, NARROWEST_PX),
    height: pitchPx - 1,
  };
}

export function nearby(x, view) {
  return clamp(x, -OVERHANG_PX, view.widthPx + OVERHANG_PX);
}

export function endOf(bar) {
  return bar.end ?? Math.max(now(), bar.start);
}

export function isInSight(bar, view) {
  return bar.queued <= view.to && endOf(bar) >= view.timeAt(-OVERHANG_PX / 2);
}
