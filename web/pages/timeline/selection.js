// The selected run and its chain of causes and effects, kept current.

import { get } from "../../lib/api.js";
import { on, watch } from "../../lib/live.js";
import { isExternalNews } from "../../lib/news.js";
import { fetchExternalRun, isExternal } from "./external.js";
import { barOf, millisecondsOf } from "./lane.js";

export class Selection {
  id = null;
  /** The runs of the chain by id, once it has come. */
  bars = new Map();
  jobs = new Set();
  links = [];
  isTruncated = false;
  /** Whether the server has answered for this run, if only to say that there is none. */
  isSettled = true;
  #followers = new Set();
  #leaving = new AbortController();
  #pageSignal;
  #onChange;

  constructor(signal, onChange) {
    this.#pageSignal = signal;
    this.#onChange = onChange;
  }

  get bar() {
    return this.bars.get(this.id);
  }

  /** Aborts when another run is selected, or none. */
  get signal() {
    return AbortSignal.any([this.#pageSignal, this.#leaving.signal]);
  }

  /** Select a run, or with null none. Its `bar`, if that is at hand, is shown at once. */
  set(id, bar) {
    this.#leaving.abort();
    this.#leaving = new AbortController();
    this.id = id;
    this.isSettled = !id;
    // Within one chain, the old arrows stay until the new ones come.
    if (!this.bars.has(id)) this.#take({ bars: bar ? [bar] : [] });
    if (id) this.#follow(this.signal);
  }

  #follow(signal) {
    const settle = (chain) => {
      this.#take(chain);
      this.isSettled = true;
      this.#onChange();
    };
    const load = async () => {
      const chain = isExternal(this.id)
        ? { runs: [await fetchExternalRun(this.id, signal)] }
        : await get(`runs/${this.id}/chain`, {}, signal);
      settle({ ...chain, bars: chain.runs.map((run) => barOf(run)) });
    };
    const mayGrow = ({ kind, job }) => kind === "run.started" && this.#followers.has(job);
    const events = isExternal(this.id)
      ? isExternalNews
      : (event) => mayGrow(event) || this.bars.has(event.run);
    watch(signal, load, { events, onError: () => settle({ bars: [] }) });
    on("events", ({ runs }) => {
      for (const run of runs) if (this.bars.has(run.id)) this.bars.set(run.id, barOf(run));
    }, signal);
  }

  #take({ bars, links = [], followers = [], truncated = false }) {
    this.bars = new Map(bars.map((bar) => [bar.id, bar]));
    this.jobs = new Set(bars.map((bar) => bar.job));
    this.links = links.map((link) => ({ ...link, at: link.at && millisecondsOf(link.at) }));
    this.isTruncated = truncated;
    this.#followers = new Set(followers);
  }
}
