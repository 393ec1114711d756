// Panning, zooming, hovering and clicking.

import { listenForGestures } from "../../lib/gestures.js";
import { clamp, least, outside } from "../../lib/maths.js";
import { href, navigate } from "../../lib/router.js";
import { hideTooltip, showTooltip } from "../../ui/tooltip.js";
import { barTip, logTip, markTip } from "./describe.js";
import { AXIS_PX, ROW_PX, boxOf, isInSight } from "./geometry.js";
import { logMarkX } from "./paint-bars.js";
import { gravityOf, kindOf, marksInSight } from "./paint-marks.js";

const [MOUSE_REACH_PX, FINGER_REACH_PX, LOG_REACH_PX] = [9, 18, 3];
/** So far has a drag to go sideways before it stops following. */
const UNFOLLOW_PX = 16;
const WHEEL_LINE_PX = 32;
/** So much turning of the wheel zooms by two. */
const DOUBLING_PX = 70;

export function listenForPointer(chart, { select, toggle }) {
  const { surface, view } = chart;
  let sidewaysPx = 0;

  function hover(point, event) {
    const { bar, mark, line, header } = point ? hit(chart.scene, point, MOUSE_REACH_PX) : {};
    const tip = line ? logTip(line) : bar ? barTip(bar) : mark && markTip(mark);
    if (tip) showTooltip(event, tip);
    else hideTooltip();
    surface.element.style.cursor = bar || header || mark?.dataset ? "pointer" : "";
    if (chart.hovered !== bar) chart.redraw();
    chart.hovered = bar;
  }

  function tap(point, event) {
    const reachPx = event.pointerType === "touch" ? FINGER_REACH_PX : MOUSE_REACH_PX;
    const { bar, mark, checked, line, header } = hit(chart.scene, point, reachPx);
    hover(null);
    if (checked) return select(checked);
    const opens = mark?.dataset && event.pointerType !== "touch";
    if (opens) return navigate(href("/dataset", { name: mark.dataset }));
    // A finger leaves the canvas after this, which would take the tooltip away again.
    if (mark) requestAnimationFrame(() => showTooltip(event, markTip(mark)));
    else if (header) toggle(header);
    else if (bar?.count > 1) view.fit(bar.start, bar.end, 1);
    else select(bar, line?.offset);
  }

  function pan(dx, dy) {
    sidewaysPx += dx;
    if (dx && (!view.isFollowing || Math.abs(sidewaysPx) > UNFOLLOW_PX)) view.pan(dx);
    if (dy) chart.scrollBy(-dy);
  }

  listenForGestures(surface, {
    onPan: pan, onPinch: (factor, { x }) => view.zoom(factor, x), onTap: tap, onHover: hover,
  });
  surface.element.addEventListener("pointerdown", () => (sidewaysPx = 0));
  surface.element.addEventListener("wheel", (event) => {
    hover(null);
    turnWheel(view, event, surface.pointOf(event));
  }, { passive: false });
}

/** The plain wheel is left to scroll the lanes. A pinch on a touchpad comes with Ctrl. */
function turnWheel(view, event, { x, y }) {
  const unitPx = event.deltaMode ? WHEEL_LINE_PX : 1;
  const [dx, dy] = [event.deltaX * unitPx, event.deltaY * unitPx];
  const factor = 2 ** (-clamp(dy, -WHEEL_LINE_PX, WHEEL_LINE_PX) / DOUBLING_PX);
  if (event.shiftKey || Math.abs(dx) > Math.abs(dy)) view.pan(-(dx || dy));
  else if (event.ctrlKey || event.metaKey || y < AXIS_PX) view.zoom(factor, x);
  else return;
  event.preventDefault();
}

/** What is at a point: a `header`, a `mark` and any bar that it `checked`, or a `bar` and
 * perhaps a `line` of its log. */
function hit(scene, { x, y }, reachPx) {
  const place = y >= AXIS_PX && scene?.rows.find((each) => y < each.y + ROW_PX);
  if (!place) return {};
  if (scene.pinned && y < AXIS_PX + ROW_PX) return { header: scene.pinned };
  if (!place.row.job) return { header: place.row };
  const { view } = scene;
  const lane = scene.lanes.get(place.row.key);
  const chained = scene.chainBars.filter((bar) => bar.job === place.row.key);
  const bars = [...chained, ...(lane?.bars ?? [])].filter((bar) => isInSight(bar, view));
  const toBar = (bar) => {
    const box = boxOf(bar, view, place.y);
    return Math.hypot(outside(x, box.x, box.x + box.width), outside(y, box.y, box.y + box.height));
  };
  const toMark = (mark) =>
    Math.max(Math.hypot(view.xOf(mark.at) - x, place.y + kindOf(mark).y - y) - 3, 0.1) -
    (mark.dataset ? gravityOf(mark) : 0);
  const bar = least(bars, toBar, reachPx);
  const mark = least(marksInSight(lane?.marks ?? [], view), toMark, bar ? toBar(bar) : reachPx);
  if (mark || !bar) return { mark, checked: mark?.run && lane.find(mark.run) };
  const box = boxOf(bar, view, place.y);
  // An error is the likelier aim, so it wins over a plain line that is a little nearer.
  const toLine = (line) => Math.abs(logMarkX(line, box, view) - x) - 2 * (line.level === "error");
  return { bar, line: least(scene.logMarksOf(bar, box), toLine, LOG_REACH_PX) };
}
