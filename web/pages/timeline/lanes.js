// The lanes near the viewport: loading them ahead of need, and passing them the stream's news.

import { get } from "../../lib/api.js";
import { on } from "../../lib/live.js";
import { isCheckNews, isExternalNews } from "../../lib/news.js";
import { Lane, millisecondsOf } from "./lane.js";

/** Runs that end within about so many pixels of each other merge. */
const STEP_PX = 5;
/** So much of the window's length is loaded on each side, and renewed when this little is left. */
const [LOADED_MARGIN, LEAST_MARGIN] = [0.6, 0.15];
const MOST_PER_REQUEST = 100;
/** Keeps the address within what proxies accept. */
const MOST_QUERY_LETTERS = 6000;
const MOST_KEPT = 400;
const REST_MS = 40;
const REST_AFTER_ERROR_MS = 2000;

export class Lanes {
  /** In milliseconds, or null while nothing has been pruned. */
  prunedBefore = null;
  #lanes = new Map();
  #signal;
  #onChange;
  /** The news that came while a request was out, which its answer may or may not reflect. */
  #missed = null;
  #isBusy = false;

  /** `onChange` gets the names of the jobs whose lanes have changed, or null for any. */
  constructor(signal, onChange) {
    this.#signal = signal;
    this.#onChange = onChange;
    on("events", (news) => {
      this.#missed?.push(news);
      onChange(tell(this.#lanes, news));
    }, signal);
    on("gap", () => {
      for (const lane of this.#lanes.values()) lane.isStale = true;
      this.#missed?.push({ isGap: true });
      onChange(null);
    }, signal);
  }

  get(job) {
    return this.#lanes.get(job);
  }

  /** Whether the lane has all of the view, at whatever resolution. */
  covers(job, view, margin = 0) {
    const window = this.get(job)?.window;
    const marginMs = view.spanMs * margin;
    return window?.from <= view.from - marginMs && window.to >= view.to + marginMs;
  }

  /** If one of the `needed` jobs lacks anything, load those `nearby` that do. */
  prepare(view, needed, nearby) {
    if (this.#isBusy) return;
    const stepMs = 2 ** Math.round(Math.log2(view.msPerPx * STEP_PX));
    const lacks = (job) =>
      !this.covers(job, view, LEAST_MARGIN) ||
      this.get(job).isStale ||
      this.get(job).window.stepMs !== stepMs;
    if (!needed.some(lacks)) return;
    const marginMs = view.spanMs * LOADED_MARGIN;
    const [from, to] = [Math.floor(view.from - marginMs), Math.ceil(view.to + marginMs)];
    const jobs = [...new Set([...needed, ...nearby])].filter(lacks);
    this.#isBusy = true;
    this.#load(jobs, { from, to, stepMs }).then(
      () => this.#rest(REST_MS),
      // The frame says so if the server is away, and a job that has just gone leaves the rows.
      () => this.#rest(REST_AFTER_ERROR_MS),
    );
  }

  /** When these jobs ran: the recent window `from` and `to`, and the `first` and `last` moments. */
  async survey(jobs) {
    const answer = await get("timeline", naming(jobs), this.#signal);
    const [from, to, first, last] = [answer.from, answer.to, answer.first_at, answer.last_at]
      .map((time) => time && millisecondsOf(time));
    this.#noteHorizon(answer);
    // Its bars do for the first frame. Having no step of ours, they are loaded again after it.
    const window = { from, to, stepMs: null };
    for (const lane of answer.lanes.filter(({ job }) => !this.get(job))) {
      this.#lanes.set(lane.job, new Lane(lane, window, answer.last_event));
    }
    return { from, to, first, last };
  }

  async #load(jobs, window) {
    const [from, to] = [new Date(window.from), new Date(window.to)];
    const params = { ...naming(jobs), from, to, resolution_s: window.stepMs / 1000 };
    const missed = (this.#missed = []);
    const answer = await get("timeline", params, this.#signal).finally(() => (this.#missed = null));
    this.#noteHorizon(answer);
    const fresh = new Map(
      answer.lanes.map((lane) => [lane.job, new Lane(lane, window, answer.last_event)]));
    for (const news of missed) {
      if (news.isGap) fresh.forEach((lane) => (lane.isStale = true));
      else tell(fresh, news);
    }
    for (const job of fresh.keys()) this.#lanes.delete(job);
    this.#lanes = new Map([...this.#lanes, ...fresh].slice(-MOST_KEPT));
    this.#onChange(null);
  }

  #noteHorizon({ pruned_before: before }) {
    this.prunedBefore = before && millisecondsOf(before);
  }

  #rest(ms) {
    setTimeout(() => {
      this.#isBusy = false;
      this.#onChange(null);
    }, ms);
  }
}

/** Returns the jobs whose lanes the news was about. */
function tell(lanes, { events, runs }) {
  const spans = new Map(runs.map((span) => [span.id, span]));
  const touched = new Set();
  for (const event of events) {
    const span = spans.get(event.run);
    const isOutside = (event.kind === "dataset.changed" || isCheckNews(event)) && !event.run;
    const concerns = (lane) => (isOutside ? lane.datasets.has(event.dataset) : lane.isExternal);
    const about = isOutside || isExternalNews(event)
      ? [...lanes.values()].filter(concerns)
      : [lanes.get(event.job ?? span?.job)].filter(Boolean);
    for (const lane of about) {
      lane.hear(event, span);
      touched.add(lane.job);
    }
  }
  return [...touched];
}

/** The parameters that ask for as many of these jobs as one request can. */
function naming(jobs) {
  let letters = 0;
  const fits = (job, i) => (letters += encodeURIComponent(job).length) < MOST_QUERY_LETTERS || !i;
  return { job: jobs.slice(0, MOST_PER_REQUEST).filter(fits), limit: MOST_PER_REQUEST };
}
