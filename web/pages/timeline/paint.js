// One frame of the canvas, from the back to the front.

import { now } from "../../lib/session.js";
import { colour } from "../../lib/theme.js";
import { ticks } from "../../lib/ticks.js";
import { AXIS_PX, ROW_PX, boxOf } from "./geometry.js";
import { paintBars } from "./paint-bars.js";
import { paintChain, paintRing } from "./paint-chain.js";
import { paintMarks } from "./paint-marks.js";

/** How much of what is no part of the selected chain shows. */
const DIMMED = 0.28;
const PRUNED_SHADE = 0.12;

export function paint(context, scene) {
  const { view, selection, hovered } = scene;
  const times = ticks(view.from, view.to, view.widthPx);
  context.textBaseline = "middle";
  context.font = scene.fonts.caption;
  paintBackground(context, scene, times);
  paintHorizon(context, scene);
  context.globalAlpha = selection.bars.size ? DIMMED : 1;
  for (const { row, y } of scene.rows) {
    const lane = row.job && scene.lanes.get(row.key);
    if (!lane) continue;
    paintBars(context, lane.bars, view, y, scene.logMarksOf);
    paintMarks(context, lane.marks, view, y);
  }
  context.globalAlpha = 1;
  paintChain(context, scene);
  for (const { row, y } of selection.bars.size ? scene.rows : []) {
    const marks = (row.job && scene.lanes.get(row.key)?.marks) || [];
    paintMarks(context, marks.filter((mark) => selection.bars.has(mark.run)), view, y);
  }
  const hoveredY = hovered && hovered.id !== selection.id ? scene.yOf(hovered.job) : undefined;
  if (hoveredY !== undefined) paintRing(context, boxOf(hovered, view, hoveredY), "bar-waiting");
  if (scene.pinned) paintRow(context, AXIS_PX, view.widthPx, "sunken");
  paintAxis(context, scene, times);
  paintNow(context, scene);
}

function paintBackground(context, { view, rows, heightPx, cursor }, times) {
  const nowX = Math.max(Math.round(view.xOf(now())), 0);
  context.fillStyle = colour("timeline-future");
  if (nowX < view.widthPx) context.fillRect(nowX, AXIS_PX, view.widthPx - nowX, heightPx);
  for (const { row, y } of rows) {
    const token = row.key === cursor ? "accent-soft" : !row.job && "sunken";
    paintRow(context, y, view.widthPx, token);
  }
  for (const { at, isMajor } of times) {
    context.fillStyle = colour(isMajor ? "line" : "timeline-grid");
    context.fillRect(Math.round(view.xOf(at)), AXIS_PX, 1, heightPx);
  }
}

/** An empty stretch must not look like a quiet one. */
function paintHorizon(context, { view, lanes, heightPx, fonts }) {
  const x = lanes.prunedBefore ? Math.round(view.xOf(lanes.prunedBefore)) : 0;
  if (x <= 0) return;
  const edge = Math.min(x, view.widthPx);
  context.save();
  context.fillStyle = colour("text-muted");
  context.globalAlpha = PRUNED_SHADE;
  context.fillRect(0, AXIS_PX, edge, heightPx);
  context.globalAlpha = 1;
  context.fillRect(x, AXIS_PX, 1, heightPx);
  Object.assign(context, { font: fonts.major, textAlign: "right" });
  context.fillText("Pruned", edge - 8, AXIS_PX + ROW_PX / 2);
  context.restore();
}

function paintRow(context, y, widthPx, token) {
  if (token) {
    context.fillStyle = colour(token);
    context.fillRect(0, y, widthPx, ROW_PX);
  }
  context.fillStyle = colour("timeline-grid");
  context.fillRect(0, y + ROW_PX - 1, widthPx, 1);
}

function paintAxis(context, { view, fonts }, times) {
  const nowX = view.xOf(now());
  context.fillStyle = colour("surface");
  context.fillRect(0, 0, view.widthPx, AXIS_PX);
  context.fillStyle = colour("line");
  context.fillRect(0, AXIS_PX - 1, view.widthPx, 1);
  context.textAlign = "center";
  for (const { at, label, isMajor } of times) {
    const x = Math.round(view.xOf(at));
    context.fillStyle = colour("line-strong");
    context.fillRect(x, AXIS_PX - 5, 1, 4);
    context.font = isMajor ? fonts.major : fonts.minor;
    const halfPx = context.measureText(label).width / 2 + 2;
    if (Math.abs(x - nowX) < halfPx + 18 || x < halfPx || x > view.widthPx - halfPx) continue;
    context.fillStyle = colour(isMajor ? "text" : "text-muted");
    context.fillText(label, x, AXIS_PX / 2 - 1);
  }
}

function paintNow(context, { view, heightPx, fonts }) {
  const x = Math.round(view.xOf(now()));
  if (x < 0 || x > view.widthPx) return;
  context.fillStyle = colour("accent");
  context.fillRect(x, AXIS_PX - 8, 1, heightPx);
  context.beginPath();
  context.roundRect(x - 16.5, 6, 34, 16, 8);
  context.fill();
  context.font = fonts.major;
  context.fillStyle = colour("on-accent");
  context.fillText("now", x + 0.5, AXIS_PX / 2 - 1);
}
