// The jobs and runs of other schedulers, which OpenLineage events have told of.

import { get } from "../../lib/api.js";
import { watch } from "../../lib/live.js";
import { isExternalNews } from "../../lib/news.js";

/** Their runs are numbered apart from ours, so here and in the address their ids are marked. */
const MARK = "x";

export function externalId(number) {
  return `${MARK}${number}`;
}

export function isExternal(id) {
  return String(id).startsWith(MARK);
}

/** The id of a run of either kind, as an address gives it, or null. */
export function runIdIn(text) {
  if (!new RegExp(`^${MARK}?\\d{1,15}$`).test(text)) return null;
  return isExternal(text) ? text : Number(text);
}

export function fetchExternalRun(id, signal) {
  return get(`external/runs/${id.slice(MARK.length)}`, {}, signal).then((run) => ({ ...run, id }));
}

/** Their summaries by name, kept current. */
export class ExternalJobs {
  all = new Map();
  isLoading = true;

  constructor(signal, onChange) {
    const settle = (jobs) => {
      this.all = new Map(jobs.map((job) => [job.name, { ...job, tags: [], isExternal: true }]));
      this.isLoading = false;
      onChange();
    };
    // One that is forgotten, or whose name a new job takes, changes too.
    const events = (event) => isExternalNews(event) ||
      (this.all.size > 0 && /^(lineage|job)\./.test(event.kind));
    const load = async () => settle(await get("external/jobs", {}, signal));
    watch(signal, load, { events, onError: () => settle([]) });
  }
}
