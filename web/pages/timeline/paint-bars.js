// A lane's runs. Each state has a pattern and a sign of its own, as well as a colour.

import { duration, number } from "../../lib/format.js";
import { clamp } from "../../lib/maths.js";
import { drawGlyph, toneOf } from "../../lib/states.js";
import { colour } from "../../lib/theme.js";
import { boxOf, endOf, isInSight, nearby } from "./geometry.js";

/** A bar narrower or lower than this has no room for an outline, and is solid. */
const OUTLINED_PX = 6;
const CAPTIONED_PX = 40;
const SIGN_PX = 11;
const HATCH_PX = 6;
/** Which ways the stripes of each unhappy ending lean. */
const HATCHES = { failed: [1], lost: [1, -1], cancelled: [0] };

/** `logMarksOf(bar, box)` gives what is known of a run's log. */
export function paintBars(context, bars, view, rowY, logMarksOf) {
  const shown = bars.filter((bar) => isInSight(bar, view));
  const boxes = shown.map((bar) => boxOf(bar, view, rowY));
  shown.forEach((bar, i) => paintWait(context, bar, boxes[i], view));
  shown.forEach((bar, i) => paintBar(context, bar, boxes[i], view, logMarksOf(bar, boxes[i])));
  let signedUpTo = -Infinity;
  shown.forEach((bar, i) => {
    const { x, y, width, height } = boxes[i];
    const next = boxes.slice(i + 1, i + 1 + bar.tracks).find((box) => Math.abs(box.y - y) < height);
    if (!next || next.x - x - width > SIGN_PX + 2) {
      paintSign(context, bar, boxes[i]);
    } else if (bar.failed && x + width > signedUpTo) {
      // With no room after it, a failure has its sign below, where it hides no other run.
      drawGlyph(context, signOf(bar), x + width - 1.5, y + height + 1, SIGN_PX - 2);
      signedUpTo = x + width + SIGN_PX;
    }
  });
}

export function paintBar(context, bar, box, view, logMarks = []) {
  const tone = toneOf(bar.state);
  if (bar.count > 1) return paintMerged(context, bar, box);
  if (Math.min(box.width, box.height) < OUTLINED_PX) {
    context.fillStyle = colour(bar.isUnchanged ? "bar-unchanged" : tone);
    // The gap parts it from a partition that follows on the same track.
    context.fillRect(box.x, box.y, box.width - (box.width > OUTLINED_PX), box.height);
    return paintLogMarks(context, logMarks, box, view, { tone: "surface", captionEnd: 0 });
  }
  trace(context, box, bar.end === null);
  context.fillStyle = colour(bar.isUnchanged ? "surface" : `bar-${tone}`);
  context.strokeStyle = colour(tone);
  context.fill();
  context.stroke();
  if (bar.failed) paintHatch(context, box, HATCHES[bar.state]);
  const captionEnd = box.width >= CAPTIONED_PX ? paintCaption(context, bar, box) : 0;
  paintLogMarks(context, logMarks, box, view, { tone, captionEnd });
}

/** What follows a bar: how it went wrong, or whether it made a version. */
export function paintSign(context, bar, box) {
  const [x, y] = [box.x + box.width, box.y + box.height / 2];
  if (bar.failed) {
    drawGlyph(context, signOf(bar), x + 2 + SIGN_PX / 2, y, SIGN_PX);
  } else if (bar.made.length || bar.isUnchanged) {
    context.beginPath();
    context.arc(x + 5, y, 2, 0, 2 * Math.PI);
    context.fillStyle = context.strokeStyle = colour(bar.isUnchanged ? "idle" : "ok");
    if (bar.isUnchanged) context.stroke();
    else context.fill();
  }
}

/** A line for the time in the queue, and a dotted one back to the attempt before. */
export function paintWait(context, bar, box, view) {
  const y = Math.floor(box.y + box.height / 2);
  const queuedX = Math.round(nearby(view.xOf(bar.queued), view));
  if (bar.retried) {
    const x = Math.round(nearby(view.xOf(endOf(bar.retried)), view));
    context.fillStyle = colour("failed");
    for (let dot = x + 2; dot < queuedX - 1; dot += 4) context.fillRect(dot, y - 1, 2, 2);
  }
  if (box.x - queuedX < 2 || bar.count > 1) return;
  context.fillStyle = colour("bar-waiting");
  context.fillRect(queuedX, y - 1, box.x - queuedX, 2);
  context.fillRect(queuedX, y - 3, 1, 6);
}

function signOf(bar) {
  return bar.count > 1 ? "failed" : bar.state;
}

/** In slices, like a pile. Those at the top are red if any run failed. */
function paintMerged(context, bar, { x, y, width, height }) {
  const slices = height > 10 ? 3 : 1;
  const pitchPx = Math.floor((height + 1) / slices);
  const red = bar.failed === bar.count ? slices : Math.ceil((bar.failed / bar.count) * 2);
  for (let i = 0; i < slices; i++) {
    context.fillStyle = colour(i < red ? "failed" : "ok");
    context.fillRect(x, y + i * pitchPx, width, pitchPx - 1);
  }
}

/** A run that goes on ends in a point. */
function trace(context, { x, y, width, height }, isPointed) {
  const [left, top, right, bottom] = [x + 0.5, y + 0.5, x + width - 0.5, y + height - 0.5];
  context.beginPath();
  if (!isPointed) return context.roundRect(left, top, width - 1, height - 1, 2.5);
  context.moveTo(left, top);
  context.lineTo(right - 5, top);
  context.lineTo(right, y + height / 2);
  context.lineTo(right - 5, bottom);
  context.lineTo(left, bottom);
  context.closePath();
}

/** Within the path that was last traced. */
function paintHatch(context, { x, y, width, height }, leans) {
  context.save();
  context.clip();
  context.globalAlpha *= 0.3;
  context.beginPath();
  for (const lean of leans) {
    for (let at = x - height + 0.5; at < x + width + height; at += HATCH_PX) {
      context.moveTo(at, y + height);
      context.lineTo(at + lean * height, y);
    }
  }
  context.stroke();
  context.restore();
}

/** Returns where it ends. */
function paintCaption(context, bar, { x, y, width, height }) {
  if (height < 10) return 0;
  const left = Math.max(x, 0) + 5;
  const roomPx = x + width - left - 6;
  const parts = [bar.partition, bar.attempt > 1 && `attempt ${number(bar.attempt)}`];
  const took = duration(endOf(bar) - bar.start);
  const named = parts.filter(Boolean).join(" · ");
  const fits = (text) => context.measureText(text).width <= roomPx;
  const caption = [named ? `${named} · ${took}` : took, named].find(fits) ?? "";
  context.fillStyle = colour("text");
  context.fillText(caption, left, y + height / 2 + 0.5);
  return left + context.measureText(caption).width + 2;
}

/** Every line is a tick under the bar. Warnings and errors cross it too, but not its caption. */
function paintLogMarks(context, marks, box, view, { tone, captionEnd }) {
  const bottom = box.y + box.height;
  // Among others, a bar has no room beneath it.
  const [tickY, tickPx] = box.height > 10 ? [bottom + 1, 3] : [bottom - 2, 2];
  for (const mark of marks) {
    const x = logMarkX(mark, box, view);
    context.fillStyle = colour({ error: "failed", warning: "blocked" }[mark.level] ?? tone);
    if (mark.level === "info") {
      context.fillRect(x, tickY, 1, tickPx);
    } else {
      const top = x < captionEnd ? bottom - 2 : box.y;
      context.fillRect(x - 1, top, 2, tickY + tickPx - top);
    }
    if (mark.level === "error") paintPin(context, x, box.y);
  }
}

function paintPin(context, x, y) {
  context.beginPath();
  context.moveTo(x - 4, y - 5);
  context.lineTo(x + 4, y - 5);
  context.lineTo(x, y + 1);
  context.fill();
}

export function logMarkX(mark, box, view) {
  return clamp(Math.round(view.xOf(mark.at)), box.x + 2, box.x + box.width - 3);
}
