// Banners for the open incidents on a dataset, or upstream of it or of a job, and for the checks
// that hold a dataset.

import { getAll } from "../../lib/api.js";
import { h, patch } from "../../lib/dom.js";
import { watch } from "../../lib/live.js";
import { rewires } from "../../lib/news.js";
import { checkBanner, incidentBanner } from "../../ui/incidents.js";

/** Each partition has its own. The recovery page has the rest. */
const MOST_HOLDS = 3;

export function incidentBanners({ kind, name, signal }) {
  const element = h("div.incidents");
  watch(signal, async () => {
    const [incidents, holds] = await Promise.all([
      getAll("incidents/bearing", { kind, name }, signal),
      kind === "dataset" ? getAll("holds", { dataset: name }, signal) : [],
    ]);
    const isUpstream = (incident) => kind === "job" || incident.dataset !== name;
    patch(element,
      incidents.map((each) => incidentBanner(each, { upstream: isUpstream(each) })),
      holds.filter((hold) => !hold.incident).slice(0, MOST_HOLDS).map(checkBanner));
  }, {
    events: (event) =>
      /^(incident\.|check\.(set|removed))/.test(event.kind) || rewires(event) ||
      event.dataset === name,
    onError: (error) => error.status === undefined && reportError(error),
  });
  return element;
}
