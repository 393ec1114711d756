// What the pages of jobs and datasets say about imported lineage.

import { h } from "../../lib/dom.js";
import { badge } from "../../lib/states.js";
import { icon } from "../../ui/icons.js";
import { datasetLink, jobLink } from "../../ui/text.js";

/** What lies at the other end of an imported edge, and where that is known from. */
export function neighbourLine({ kind, name, owner, source, gone }) {
  return h("div.line.neighbour",
    icon(kind),
    h("span.grow", kind === "job" ? jobLink(name) : datasetLink(name)),
    gone && badge("gone"),
    h("span.muted", owner),
    h("span.chip", { title: "Where this edge is known from" }, source));
}
