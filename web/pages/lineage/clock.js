// The moment that is shown, the range of the slider around it, and playing.

import { get } from "../../lib/api.js";
import { now } from "../../lib/session.js";
import { delay } from "../../lib/timers.js";
import { dateOf, timeIn, viewOf } from "./scene.js";

const RANGE_STEP = 6;
const NARROWEST_MS = 2000;
/** Unless a speed is chosen, playing through the whole range takes this long. */
const WHOLE_PLAY_MS = 120_000;
const FRAME_MS = 80;
/** Playing waits no longer for the next change, and takes no longer step after a stall. */
const LONGEST_WAIT_MS = 400;

export class Clock {
  /** All of history, as `{start, end}`, once the track has loaded. */
  history = null;
  #playing = null;
  #reachedNowAt = null;
  #page;
  #scene;
  #onChange;

  constructor(page, scene, onChange) {
    this.#page = page;
    this.#scene = scene;
    this.#onChange = onChange;
    page.signal.addEventListener("abort", () => (this.#playing = null));
  }

  /** In milliseconds, or null for now. */
  get at() {
    return timeIn(this.#page.params, "at");
  }

  /** The range that the slider was narrowed to, if it was. */
  get narrowed() {
    const [start, end] = ["from", "to"].map((name) => timeIn(this.#page.params, name));
    return start !== null && end > start ? { start, end } : null;
  }

  get range() {
    return this.narrowed ?? this.history ?? { start: now() - NARROWEST_MS, end: now() };
  }

  /** Whether the right end of the slider stands for now. */
  get endsNow() {
    return !this.narrowed || this.narrowed.end === this.#reachedNowAt;
  }

  /** How many times faster than life it plays, or null to suit the range. */
  get speed() {
    const speed = Number(this.#page.params.get("speed"));
    return speed > 0 ? speed : null;
  }

  set speed(speed) {
    this.#page.setParams({ speed });
  }

  get isPlaying() {
    return this.#playing !== null;
  }

  goTo(at) {
    this.pause();
    this.#show(at);
  }

  /** To the "previous" or the "next" change. After the last comes now. */
  async step(which) {
    this.pause();
    const steps = await this.#steps();
    if (steps && (steps[which] || which === "next")) this.#show(steps[which]);
  }

  narrow() {
    this.zoomBy(RANGE_STEP);
  }

  widen() {
    this.zoomBy(1 / RANGE_STEP);
  }

  /** Narrow the range around a time, which by default is the one shown and goes to the middle. */
  zoomBy(factor, around) {
    const { start, end } = this.range;
    const length = Math.max(NARROWEST_MS, (end - start) / factor);
    const share = around ? (around - start) / (end - start) : 0.5;
    this.#setRange((around ?? this.at ?? now()) - share * length, length);
    const isOutside = this.at === null ? !this.endsNow : !contains(this.range, this.at);
    if (around && isOutside) this.goTo(around);
    else this.#onChange();
  }

  /** While now is shown, a narrowed range moves along with it. */
  keepUp() {
    const range = this.narrowed;
    if (range && this.at === null) this.#setRange(Infinity, range.end - range.start);
  }

  togglePlaying() {
    if (this.isPlaying) this.pause();
    else this.#play((this.#playing = Symbol()));
  }

  pause() {
    this.#playing = null;
    this.#onChange();
  }

  async #play(turn) {
    let [at, next, lastFrameAt] = [this.at ?? this.range.start, -Infinity, performance.now()];
    await this.#show(at);
    while (this.#playing === turn) {
      const restMs = lastFrameAt + FRAME_MS - performance.now();
      const mayBeQuiet = at >= next && !this.#scene.hadRuns;
      const [steps] = await Promise.all([mayBeQuiet && this.#steps(), delay(restMs)]);
      if (this.#playing !== turn) return;
      if (steps === null || !this.#scene.graph) return this.pause();
      if (steps) next = steps.next;
      if (next === null) return this.goTo(null);
      const { start, end } = this.range;
      const speed = this.speed ?? Math.max(1, (end - start) / WHOLE_PLAY_MS);
      const [since, stepMs] = [at, Math.min(performance.now() - lastFrameAt, LONGEST_WAIT_MS)];
      lastFrameAt = performance.now();
      at = Math.ceil(Math.max(at + stepMs * speed, next - LONGEST_WAIT_MS * speed));
      if (at >= now()) return this.goTo(null);
      await this.#show(at, since);
    }
  }

  /** Null if the server did not say. */
  async #steps() {
    const asked = { ...viewOf(this.#page.params), at: dateOf(this.at) };
    const found = await get("lineage/steps", asked, this.#page.signal).catch(() => null);
    const inMs = (time) => time && Date.parse(time);
    return found && { previous: inMs(found.previous), next: inMs(found.next) };
  }

  #show(wanted, since) {
    const at = wanted === null || wanted >= now() ? null : Math.max(0, Math.round(wanted));
    const range = this.narrowed;
    if (range && at !== null && !contains(range, at)) {
      const length = range.end - range.start;
      this.#setRange(at - length * (at > range.end ? 0.1 : 0.9), length);
    }
    this.#page.setParams({ at: dateOf(at) });
    this.keepUp();
    this.#onChange();
    return this.#scene.load(since);
  }

  #setRange(wantedStart, length) {
    const [first, last] = [this.history?.start ?? 0, Math.floor(now())];
    const end = Math.round(Math.min(Math.max(first, wantedStart) + length, last));
    const [from, to] = length >= last - first ? [] : [new Date(end - length), new Date(end)];
    if (end >= last) this.#reachedNowAt = end;
    this.#page.setParams({ from, to });
  }
}

function contains({ start, end }, time) {
  return time >= start && time <= end;
}
