// What happened to a lane apart from its runs, and what is to come.

import { drawGlyph } from "../../lib/states.js";
import { colour } from "../../lib/theme.js";
import { now } from "../../lib/session.js";
import { ROW_PX } from "./geometry.js";

const MIDDLE_PX = ROW_PX / 2;
const LOW_PX = ROW_PX - 6;
/** Of the checks that ended together, the worst is painted last and pointed at first. */
const GRAVITY = { "check.passed": -1, "check.warned": 1, "check.failed": 2 };

/** By the kind of a mark: its name, how far down the row it is, and its painter. */
const KINDS = {
  "dataset.changed": { title: "Changed from outside", y: 4, paint: paintDiamond },
  "job.registered": { title: "Registered", y: 6, paint: paintFlag },
  "job.changed": { title: "Definition changed", y: 6, paint: paintFlag },
  "job.paused": { title: "Paused", y: MIDDLE_PX, paint: paintPause },
  "job.resumed": { title: "Resumed", y: MIDDLE_PX, paint: paintResume },
  "run.accepted": { title: "Failure accepted", y: MIDDLE_PX, paint: paintAccept },
  "check.passed": { title: "Check passed", y: LOW_PX, paint: paintCheck("passed", 8) },
  "check.warned": { title: "Check warned", y: LOW_PX, paint: paintCheck("warned", 11) },
  "check.failed": { title: "Check failed", y: LOW_PX, paint: paintCheck("broken", 12) },
  cron: { title: "Coming cron time", y: MIDDLE_PX, paint: paintClock },
};

export function kindOf(mark) {
  return KINDS[mark.kind] ?? KINDS["job.changed"];
}

export function gravityOf(mark) {
  return GRAVITY[mark.kind] ?? 0;
}

/** A cron time that has passed is a run by now, or was missed. */
export function marksInSight(marks, view) {
  const first = (mark) => (mark.kind === "cron" ? Math.max(view.from, now()) : view.from);
  return marks.filter((mark) => mark.at >= first(mark) && mark.at <= view.to);
}

export function paintMarks(context, marks, view, rowY) {
  let last = {};
  for (const mark of marksInSight(marks, view).sort((a, b) => gravityOf(a) - gravityOf(b))) {
    const x = Math.round(view.xOf(mark.at));
    if (mark.kind === last.kind && Math.abs(x - last.x) < (mark.kind === "cron" ? 12 : 6)) continue;
    paintMark(context, mark, x, rowY);
    last = { kind: mark.kind, x };
  }
}

export function paintMark(context, mark, x, rowY) {
  const { paint, y } = kindOf(mark);
  context.beginPath();
  paint(context, x, rowY + y);
}

function paintDiamond(context, x, y) {
  context.moveTo(x, y - 3.5);
  context.lineTo(x + 3.5, y);
  context.lineTo(x, y + 3.5);
  context.lineTo(x - 3.5, y);
  context.fillStyle = colour("queued");
  context.fill();
}

function paintFlag(context, x, y) {
  context.rect(x, y - 3, 1, ROW_PX - 6);
  context.moveTo(x + 1, y - 3);
  context.lineTo(x + 8, y);
  context.lineTo(x + 1, y + 3);
  context.fillStyle = colour("outdated");
  context.fill();
}

function paintPause(context, x, y) {
  drawGlyph(context, "paused", x, y, 13);
}

function paintResume(context, x, y) {
  context.moveTo(x - 3, y - 5);
  context.lineTo(x + 5, y);
  context.lineTo(x - 3, y + 5);
  context.fillStyle = colour("idle");
  context.fill();
}

function paintAccept(context, x, y) {
  drawGlyph(context, "ok", x, y, 11);
}

function paintCheck(state, sizePx) {
  return (context, x, y) => drawGlyph(context, state, x, y, sizePx);
}

function paintClock(context, x, y) {
  context.arc(x, y, 4.5, 0, 2 * Math.PI);
  context.moveTo(x, y - 2.5);
  context.lineTo(x, y + 0.5);
  context.lineTo(x + 2.5, y + 0.5);
  context.strokeStyle = colour("idle");
  context.stroke();
}
