// What lies under the slider: runs, failures and changes of definitions over its range.

import { get } from "../../lib/api.js";
import { Surface } from "../../lib/canvas.js";
import { h } from "../../lib/dom.js";
import { counted, moment } from "../../lib/format.js";
import { on, watch } from "../../lib/live.js";
import { clamp } from "../../lib/maths.js";
import { colour, font } from "../../lib/theme.js";
import { ticks } from "../../lib/ticks.js";
import { dateOf, viewOf } from "./scene.js";

/** Half of the slider's thumb, whose middle gets no nearer to the ends. */
const INSET_PX = 6;
const STRETCH_PX = 5;
const CHANGES_APART_PX = 9;
const [CHANGES_Y, BARS_TOP, BASELINE, LABELS_Y] = [5, 11, 34, 46];
const [FEWEST_STRETCHES, MOST_STRETCHES] = [60, 1000];
const [LEAST_AGE_MS, MOST_AGE_MS] = [1500, 60_000];

export class Track {
  #activity = null;
  #asked = "";
  #timer = 0;
  #page;
  #clock;
  #onLoad;
  #refresh;

  constructor(page, clock, onLoad) {
    this.#page = page;
    this.#clock = clock;
    this.#onLoad = onLoad;
    this.surface = new Surface(page.signal, (context) => this.#paint(context));
    on("events", () => this.#refreshSoon(), page.signal);
  }

  /** Take up a range or a view that has changed. */
  sync() {
    const asked = JSON.stringify([viewOf(this.#page.params), this.#clock.narrowed]);
    if (asked !== this.#asked) {
      this.#asked = asked;
      if (this.#refresh) this.#refresh();
      // The graph asks for the same name, and says what is wrong with it.
      else this.#refresh = watch(this.#page.signal, () => this.#load(), { onError: () => {} });
    }
    this.surface.redraw();
  }

  timeAt(x) {
    const { start, end } = this.#clock.range;
    const share = (x - INSET_PX) / (this.surface.width - 2 * INSET_PX);
    return start + clamp(share, 0, 1) * (end - start);
  }

  /** What happened about there, for a tooltip. */
  describe(x) {
    const time = this.timeAt(x);
    const { start, end, runs = [], failures = [], changes = [] } = this.#activity ?? {};
    const stretch = Math.floor(((time - start) / (end - start)) * runs.length);
    const near = changes.filter(({ at }) => Math.abs(this.#xOf(Date.parse(at)) - x) <= STRETCH_PX);
    return [
      h("p.row", h("b.numeric", moment(time)),
        runs[stretch] > 0 && h("span.muted", counted(runs[stretch], "run")),
        failures[stretch] > 0 && h("span.problem", `${failures[stretch]} failed`)),
      near.map(({ text }) => h("p", `◆ ${text}`)),
    ];
  }

  /** No sooner than the news could move a bar. */
  #refreshSoon() {
    if (!this.#clock.endsNow || !this.#activity) return;
    const { start, end, runs } = this.#activity;
    const ageMs = clamp((end - start) / runs.length, LEAST_AGE_MS, MOST_AGE_MS);
    this.#timer ||= setTimeout(() => {
      this.#timer = 0;
      if (this.#page.signal.aborted) return;
      this.#clock.keepUp();
      this.#asked = "";
      this.sync();
    }, ageMs);
  }

  async #load() {
    const fetchRange = async (range) => {
      const fitting = Math.round(this.surface.element.clientWidth / STRETCH_PX);
      const stretches = clamp(fitting, FEWEST_STRETCHES, MOST_STRETCHES);
      const span = range && { from: dateOf(range.start), to: dateOf(range.end) };
      const asked = { ...viewOf(this.#page.params), ...span, stretches };
      const found = await get("lineage/activity", asked, this.#page.signal);
      return { ...found, start: Date.parse(found.start), end: Date.parse(found.end) };
    };
    const { narrowed, history } = this.#clock;
    const whole = narrowed && history ? null : await fetchRange(null);
    this.#activity = narrowed ? await fetchRange(narrowed) : whole;
    if (whole) this.#clock.history = { start: whole.start, end: whole.end };
    this.#onLoad();
  }

  #xOf(time) {
    const { start, end } = this.#clock.range;
    return INSET_PX + ((time - start) / (end - start)) * (this.surface.width - 2 * INSET_PX);
  }

  #paint(context) {
    if (!this.#activity) return;
    this.#paintAxis(context);
    this.#paintBars(context);
    context.fillStyle = colour("text-muted");
    let lastX = -Infinity;
    for (const { at } of this.#activity.changes) {
      const x = this.#xOf(Date.parse(at));
      // A query log has changes all along, which would run together into a band.
      if (x - lastX < CHANGES_APART_PX) continue;
      lastX = x;
      context.fill(new Path2D(`M${x} ${CHANGES_Y - 4}l4 4l-4 4l-4-4z`));
    }
  }

  #paintAxis(context) {
    const [{ width }, { start, end }] = [this.surface, this.#clock.range];
    context.fillStyle = colour("line-strong");
    context.fillRect(INSET_PX, BASELINE, width - 2 * INSET_PX, 1);
    context.font = font(10.5);
    for (const { at, label } of ticks(start, end, width)) {
      const x = Math.round(this.#xOf(at));
      context.fillStyle = colour("line-strong");
      context.fillRect(x, BASELINE, 1, 12);
      context.fillStyle = colour("text-muted");
      const fits = x + 4 + context.measureText(label).width < width;
      if (fits) context.fillText(label, x + 4, LABELS_Y);
    }
  }

  /** Failures rise in front of the runs, narrower and on a scale of their own. */
  #paintBars(context) {
    const { start, end, runs, failures } = this.#activity;
    const left = this.#xOf(start);
    const stepPx = (this.#xOf(end) - left) / runs.length;
    const shownX = this.#xOf(this.#clock.at ?? Infinity);
    const bars = (counts, token, tallestPx, widthPx) => {
      const most = Math.max(...counts);
      context.fillStyle = colour(token);
      counts.forEach((count, i) => {
        const x = left + (i + 0.5) * stepPx;
        const height = count && Math.max(3, tallestPx * Math.sqrt(count / most));
        context.globalAlpha = x - stepPx / 2 > shownX ? 0.45 : 1;
        context.fillRect(x - widthPx / 2, BASELINE - height, widthPx, height);
      });
    };
    bars(runs, "edge", BASELINE - BARS_TOP, Math.max(1, stepPx - 1));
    bars(failures, "failed", (BASELINE - BARS_TOP) / 3, Math.max(2, stepPx - 3));
    context.globalAlpha = 1;
  }
}
