// What happened to a lane apart from its runs, and what is to come.

import { now } from "../../lib/session.js";
import { drawGlyph } from "../../lib/states.js";
import { colour } from "../../lib/theme.js";
import { ROW_PX } from "./geometry.js";

const MIDDLE_PX = ROW_PX / 2;
const LOW_PX = ROW_PX - 7;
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
  "check.passed": { title: "Check passed", y: LOW_PX, paint: shield("ok", 3) },
  "check.warned": { title: "Check warned", y: LOW_PX, paint: shield("outdated", 4.5, true) },
  "check.failed": { title: "Check failed", y: LOW_PX, paint: shield("failed", 5, true) },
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

/** Its rim sets it off from the bar that it lies on. */
function shield(token, radius, isAlarming = false) {
  return (context, x, y) => {
    context.save();
    context.moveTo(x - radius, y - radius);
    context.lineTo(x + radius, y - radius);
    context.quadraticCurveTo(x + radius, y + radius / 2, x, y + 1.2 * radius);
    context.quadraticCurveTo(x - radius, y + radius / 2, x - radius, y - radius);
    context.closePath();
    Object.assign(context, { lineWidth: 2, strokeStyle: colour("surface") });
    context.fillStyle = colour(token);
    context.stroke();
    context.fill();
    context.fillStyle = colour("surface");
    if (isAlarming) context.fillRect(x - 0.75, y - 3, 1.5, 3.5);
    if (isAlarming) context.fillRect(x - 0.75, y + 1.5, 1.5, 1.5);
    context.restore();
  };
}

function paintClock(context, x, y) {
  context.arc(x, y, 4.5, 0, 2 * Math.PI);
  context.moveTo(x, y - 2.5);
  context.lineTo(x, y + 0.5);
  context.lineTo(x + 2.5, y + 0.5);
  context.strokeStyle = colour("idle");
  context.stroke();
}
