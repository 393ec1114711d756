// The lanes on the screen: their labels, the canvas and the scrollbar, drawn together.

import { Surface } from "../../lib/canvas.js";
import { h, patch } from "../../lib/dom.js";
import { on } from "../../lib/live.js";
import { clamp } from "../../lib/maths.js";
import { now } from "../../lib/session.js";
import { font } from "../../lib/theme.js";
import { dateName } from "../../lib/ticks.js";
import { AXIS_PX, ROW_PX, isInSight } from "./geometry.js";
import { Labels } from "./labels.js";
import { Lanes } from "./lanes.js";
import { LogMarks } from "./log-marks.js";
import { paint } from "./paint.js";
import { Rows } from "./rows.js";

/** Lanes are loaded this many rows beyond the screen, once one within the fewer is lacking. */
const [NEEDED_ROWS, NEARBY_ROWS] = [8, 30];
/** The clock asks for a frame with each pixel that passes, but within these limits. */
const BUSY_TICKS_MS = [50, 1000];
const IDLE_TICKS_MS = [500, 30_000];

export class Chart {
  rows = new Rows();
  /** The key of the row that the keyboard is on. */
  cursor = null;
  hovered = null;
  /** Nothing is loaded until there is a window to load. */
  hasWindow = false;
  /** What the last frame showed. */
  scene = null;
  #fonts = { caption: font(10, 500), minor: font(11), major: font(11, 600) };
  #date = h("span.numeric");
  #spacer = h("div");
  #overlay = h("div.timeline-overlay");
  #scrollPx = 0;
  #timer = 0;
  #unpainted = new Map();
  #isUsable = false;
  #labels;
  #logMarks;
  #listeners;

  /** `onFrame` is told whether the rows in sight are loaded, and have anything to show. */
  constructor(signal, view, selection, { corner, ...listeners }) {
    Object.assign(this, { view, selection });
    this.#listeners = listeners;
    this.surface = new Surface(signal, (context) => this.#draw(context));
    this.lanes = new Lanes(signal, (jobs) => this.#touch(jobs));
    this.#logMarks = new LogMarks(signal, () => this.redraw());
    this.#labels = new Labels(listeners.onToggle);
    this.element = h("div.timeline-chart", { onscroll: () => this.#scrolled() },
      h("div.timeline-stage",
        h("div.timeline-canvas", this.surface.element),
        h("div.timeline-corner", corner, this.#date),
        this.#labels.element,
        this.#overlay,
      ),
      this.#spacer,
    );
    on("events", ({ runs }) => {
      for (const run of runs) if (this.#shows(run.job)) this.#unpainted.set(run.id, run);
    }, signal);
    signal.addEventListener("abort", () => clearTimeout(this.#timer));
  }

  /** How many rows fit. */
  get pageRows() {
    return Math.floor((this.element.clientHeight - AXIS_PX) / ROW_PX);
  }

  get topIndex() {
    return Math.round(this.#scrollPx / ROW_PX);
  }

  redraw() {
    this.surface.redraw();
  }

  setRows(rows) {
    const top = this.#scrollPx > 0 && this.rows.all[this.topIndex];
    const shift = top ? (rows.indexOf(top.key) ?? 0) - this.topIndex : 0;
    this.rows = rows;
    this.#spacer.style.height = `max(0px, ${AXIS_PX + rows.all.length * ROW_PX}px - 100cqh)`;
    if (shift) this.scrollBy(shift * ROW_PX);
    this.redraw();
  }

  /** A word over the canvas, or none. */
  say(...content) {
    patch(this.#overlay, content);
  }

  scrollBy(px) {
    this.element.scrollTop += px;
    this.#scrolled();
  }

  scrollTo(index) {
    this.scrollBy(index * ROW_PX - this.element.scrollTop);
  }

  /** Scroll as little as it takes, or with `centre` to the middle unless it is in sight. */
  reveal(key, { centre = false } = {}) {
    const index = this.rows.indexOf(key);
    // The top row may lie under a pinned header.
    const [lowest, highest] = [index - this.pageRows + 1, index - 1];
    if (index === undefined || (this.topIndex >= lowest && this.topIndex <= highest)) return;
    const nearestIndex = clamp(this.topIndex, lowest, highest);
    this.scrollTo(centre ? index - Math.floor(this.pageRows / 2) : nearestIndex);
  }

  /** The jobs in sight, and so many rows beyond. */
  jobsNear(extraRows) {
    const [top, count] = [this.topIndex, (this.surface.height || innerHeight) / ROW_PX];
    return this.rows.jobsBetween(top - extraRows - 1, top + count + extraRows);
  }

  #scrolled() {
    this.#scrollPx = Math.round(this.element.scrollTop);
    this.#listeners.onScroll();
    this.redraw();
  }

  #shows(job) {
    return this.scene?.rows.some(({ row }) => row.key === job);
  }

  #touch(jobs) {
    if (!jobs || jobs.some((job) => this.#shows(job))) this.redraw();
  }

  #draw(context) {
    const { view } = this;
    view.widthPx = this.surface.width;
    view.advance();
    const scene = (this.scene = this.#compose());
    this.#logMarks.beginFrame();
    this.#labels.update(scene);
    if (!this.hasWindow) return;
    paint(context, scene);
    patch(this.#date, dateName(view.from));
    this.lanes.prepare(view, this.jobsNear(NEEDED_ROWS), this.jobsNear(NEARBY_ROWS));
    const jobs = scene.rows.flatMap(({ row }) => row.job?.name ?? []);
    const loaded = jobs.flatMap((job) => this.lanes.get(job)?.bars ?? []);
    const bars = loaded.filter((bar) => isInSight(bar, view));
    const isLoaded = jobs.every((job) => this.lanes.covers(job, view));
    const hasBars = bars.length > 0;
    this.#listeners.onFrame({ hasBars, isBlank: isLoaded && jobs.length > 0 && !hasBars });
    this.#report(isLoaded, bars);
    this.#wakeForClock(bars.some((bar) => !bar.end));
  }

  #compose() {
    const { view, selection, lanes, cursor } = this;
    const [scrollPx, heightPx] = [this.#scrollPx, this.surface.height];
    const first = Math.floor(scrollPx / ROW_PX);
    const yAt = (index) => (index === undefined ? index : AXIS_PX + index * ROW_PX - scrollPx);
    const rows = this.rows.all
      .slice(first, Math.ceil((scrollPx + heightPx - AXIS_PX) / ROW_PX))
      .map((row, i) => ({ row, index: first + i, y: yAt(first + i) }));
    const isDimmed = (row) => row.job && selection.bars.size && !selection.jobs.has(row.key);
    const inLane = (bar) => lanes.get(bar.job)?.find(bar.id);
    // The lane's own bar knows its track and its versions, unless it is merged with others.
    const placed = (bar) => (inLane(bar)?.count === 1 ? inLane(bar) : bar);
    return {
      view, selection, lanes, cursor, rows, scrollPx, heightPx,
      hovered: this.hovered && inLane(this.hovered),
      fonts: this.#fonts,
      pinned: (scrollPx > 0 && rows[0]?.row.header) || null,
      chainBars: [...selection.bars.values()].map(placed),
      yOf: (job) => yAt(this.rows.indexOf(job)),
      lookOf: (row) => (row.key === cursor ? "current" : isDimmed(row) ? "dimmed" : ""),
      logMarksOf: (bar, box) => this.#logMarks.of(bar, box, view),
    };
  }

  /** For whoever measures: "usable" once, and "painted" with each run that the stream brought. */
  #report(isLoaded, bars) {
    if (!this.#isUsable && (isLoaded || bars.length)) {
      performance.mark("usable");
      this.#isUsable = true;
    }
    for (const { id, job, state } of this.#unpainted.size ? bars : []) {
      if (this.#unpainted.delete(id)) performance.mark("painted", { detail: { id, job, state } });
    }
    // Observers have them by now, and a page that is open all day must not collect them.
    performance.clearMarks("painted");
    if (isLoaded) this.#unpainted.clear();
  }

  #wakeForClock(isRunning) {
    const { view } = this;
    clearTimeout(this.#timer);
    if (view.to < now() && !view.isFollowing) return;
    const [leastMs, mostMs] = isRunning ? BUSY_TICKS_MS : IDLE_TICKS_MS;
    this.#timer = setTimeout(() => this.redraw(), clamp(view.msPerPx, leastMs, mostMs));
  }
}
