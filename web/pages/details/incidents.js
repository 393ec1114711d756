// Banners for the open incidents on a dataset, or upstream of it or of a job.

import { getAll } from "../../lib/api.js";
import { h, patch } from "../../lib/dom.js";
import { watch } from "../../lib/live.js";
import { incidentBanner } from "../../ui/incidents.js";
import { rewires } from "./hints.js";

export function incidentBanners({ kind, name, signal }) {
  const element = h("div.incidents");
  watch(signal, async () => {
    const incidents = await getAll("incidents/bearing", { kind, name }, signal);
    const isUpstream = (incident) => kind === "job" || incident.dataset !== name;
    patch(element, incidents.map((each) => incidentBanner(each, { upstream: isUpstream(each) })));
  }, {
    events: (event) => event.kind.startsWith("incident.") || rewires(event),
    onError: (error) => error.status === undefined && reportError(error),
  });
  return element;
}
