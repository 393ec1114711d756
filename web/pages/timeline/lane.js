// One job's bars and marks as they were loaded, and kept current from the stream.

import { label } from "../../lib/format.js";
import { isCheckNews } from "../../lib/news.js";
import { externalId } from "./external.js";

const MOST_TRACKS = 5;
/** After so many live additions, the server is asked to merge them. */
const MOST_ADDED = 200;

/** From a bar of the timeline, or from a run's span. */
export function barOf(run, job = run.job) {
  return {
    id: run.id,
    job,
    partition: run.partition,
    attempt: run.attempt ?? 1,
    state: run.state,
    queued: millisecondsOf(run.queued_at ?? run.started_at),
    start: millisecondsOf(run.started_at),
    end: run.ended_at && millisecondsOf(run.ended_at),
    count: run.count ?? 1,
    failed: run.failed ?? Number(!["running", "succeeded"].includes(run.state)),
    made: run.made ?? [],
    isUnchanged: false,
    retried: null,
    track: 0,
    tracks: 1,
  };
}

/** With the fraction that `Date.parse` drops, since runs can follow each other within one. */
export function millisecondsOf(iso) {
  return Date.parse(iso) + Number(`0.${iso.match(/\.\d{3}(\d+)/)?.[1] ?? 0}`);
}

export class Lane {
  isStale = false;
  #bars;
  #isArranged = false;
  #added = 0;

  /** `window` is `{from, to, stepMs}`, and `lastEvent` the newest event that it reflects. */
  constructor({ job, reads, writes, bars, marks, external }, window, lastEvent) {
    Object.assign(this, { job, window, lastEvent, isExternal: external });
    this.hasOutputs = writes.length > 0;
    this.datasets = new Set([...reads, ...writes]);
    this.marks = marks.map((mark) => ({ ...mark, at: millisecondsOf(mark.at) }));
    this.#bars = bars.map((bar) => barOf(external ? { ...bar, id: externalId(bar.id) } : bar, job));
  }

  /** In the order of their starts. */
  get bars() {
    if (!this.#isArranged) {
      this.#bars.sort((a, b) => a.start - b.start);
      stack(this.#bars);
      this.#annotate();
      this.#isArranged = true;
    }
    return this.#bars;
  }

  find(id) {
    return this.bars.findLast((bar) => bar.id === id);
  }

  /** Take in an event, and the span of its run if it has one. */
  hear(event, span) {
    // One that is out of sight is not loaded again, and would grow all day.
    if (event.id <= this.lastEvent || this.#added > 2 * MOST_ADDED) return;
    if (event.kind === "dataset.changed") this.#addVersion(event, span);
    else if (event.kind === "run.deferred") this.#remove(event.run);
    else if (span && event.kind !== "run.accepted" && !isCheckNews(event)) this.#put(span);
    else this.isStale = true;
    this.#isArranged = false;
    if (++this.#added > MOST_ADDED) this.isStale = true;
  }

  #put(span) {
    const old = this.#bars.findLast((bar) => bar.id === span.id);
    if (old?.end) return old;
    this.#remove(span.id);
    this.#bars.push(barOf({ ...span, made: old?.made }));
    return this.#bars.at(-1);
  }

  #remove(id) {
    this.#bars = this.#bars.filter((bar) => bar.id !== id);
  }

  #addVersion({ kind, at, dataset, partition, text }, span) {
    partition = partition?.replace(/^\//, "");
    if (span) {
      this.#put(span).made.push({ dataset, partition, version: Number(text.match(/\d+/)) });
    } else {
      this.marks.push({ kind, at: millisecondsOf(at), text: label(dataset, partition), count: 1 });
    }
  }

  #annotate() {
    const latest = new Map();
    for (const bar of this.#bars) {
      const before = latest.get(bar.partition);
      const isWholeSuccess = bar.state === "succeeded" && bar.count === 1;
      const isRetry = bar.count === 1 && before?.attempt === bar.attempt - 1 && before.failed;
      bar.retried = isRetry ? before : null;
      bar.isUnchanged = isWholeSuccess && this.hasOutputs && !bar.made.length;
      latest.set(bar.partition, bar);
    }
  }
}

/** Put bars that overlap on tracks of their own. Each cluster shares the lane's height anew. */
function stack(bars) {
  let [cluster, ends] = [[], []];
  const close = () => {
    for (const bar of cluster) bar.tracks = ends.length;
    [cluster, ends] = [[], []];
  };
  for (const bar of bars) {
    if (ends.every((end) => end <= bar.start)) close();
    bar.track = ends.findIndex((end) => end <= bar.start);
    if (bar.track < 0) {
      bar.track = ends.length < MOST_TRACKS ? ends.length : ends.indexOf(Math.min(...ends));
    }
    ends[bar.track] = Math.max(ends[bar.track] ?? 0, bar.end ?? Infinity);
    cluster.push(bar);
  }
  close();
}
