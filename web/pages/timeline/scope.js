// Which jobs have lanes: those that pass the filters and are related to a name, or the chain's.

import { get } from "../../lib/api.js";
import { live, watch } from "../../lib/live.js";
import { matcher } from "../../ui/filters.js";
import { ExternalJobs } from "./external.js";
import { Rows } from "./rows.js";

export class Scope {
  /** Why the related jobs cannot be shown. */
  error = null;
  #page;
  #selection;
  #onChange;
  #external;
  #related = { name: null, jobs: null, leaving: new AbortController() };

  constructor(page, selection, onChange) {
    this.#page = page;
    this.#selection = selection;
    this.#onChange = onChange;
    this.#external = new ExternalJobs(page.signal, onChange);
  }

  /** The summaries of all that could have a lane. External ones come last. */
  get jobs() {
    return [...live.jobs.values(), ...this.#external.all.values()];
  }

  get hasExternal() {
    return this.#external.all.size > 0;
  }

  /** Whether there is no job at all, here or elsewhere. */
  get isEmpty() {
    return !live.jobs.size && !this.hasExternal && !this.#external.isLoading;
  }

  get isChainOnly() {
    return this.#page.params.has("chain") && this.#selection.bars.size > 0;
  }

  get isLoading() {
    return this.#external.isLoading || Boolean(this.#related.name && !this.#related.jobs);
  }

  rows() {
    const { params } = this.#page;
    const all = this.jobs;
    this.#followRelated(params.get("related"));
    if (this.isChainOnly) return new Rows(all.filter((job) => this.#selection.jobs.has(job.name)));
    const { name, jobs } = this.#related;
    const inScope = name ? all.filter((job) => jobs?.has(job.name)) : all;
    const runners = params.getAll("by");
    const chosen = inScope.filter((job) => !runners.length || runners.includes(runnerOf(job)));
    return new Rows(chosen.filter(matcher(params)), new Set(params.getAll("collapsed")));
  }

  #followRelated(name) {
    if (name === this.#related.name) return;
    this.#related.leaving.abort();
    this.#related = { name, jobs: null, leaving: new AbortController() };
    this.error = null;
    if (!name) return;
    const signal = AbortSignal.any([this.#page.signal, this.#related.leaving.signal]);
    const settle = (nodes, error) => {
      this.#related.jobs = new Set(nodes.flatMap((node) => (node.kind === "job" ? node.name : [])));
      this.error = error;
      this.#onChange();
    };
    watch(signal, async () => settle((await get("lineage", { name }, signal)).nodes, null), {
      events: (event) => /^(job|lineage)\./.test(event.kind),
      onError: (error) => settle([], error),
    });
  }
}

export function runnerOf(job) {
  return job.isExternal ? "external" : "sched";
}
