// A job that only imported lineage names: a workbook, a Spark plan, or another scheduler's job.

import { get } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { badge } from "../../lib/states.js";
import { card, facts } from "../../ui/blocks.js";
import { icon } from "../../ui/icons.js";
import { group } from "../../ui/tables.js";
import { viewLinks } from "../../ui/text.js";
import { neighbourLine } from "../details/imported.js";
import { incidentBanners } from "../details/incidents.js";

const MOST_LINES = 20;

/** Its page, or null if there is no such job. */
export async function importedJob(name, signal) {
  const job = await get("job/imported", { name }).catch(() => null);
  if (!job) return null;
  const hasRuns = (await get("external/jobs").catch(() => [])).some((each) => each.name === name);
  return h("div.document.subject", heading(job, hasRuns),
    incidentBanners({ kind: "job", name, signal }),
    h("div.columns", h("div.cards", dataCard(job)), h("div.cards", aboutCard(job))));
}

function heading({ name, owner }, hasRuns) {
  const node = `job:${name}`;
  return h("header.subject-heading",
    h("div.identity",
      h("div.heading", h("h1.name", name), badge("imported")),
      h("div.row.about", h("span", icon("job"), "Job"), owner && h("span", icon("user"), owner))),
    h("div.row.actions", viewLinks(hasRuns && { related: node }, { name: node })));
}

function dataCard({ upstream, downstream }) {
  const lines = (title, side, kind) =>
    group(title, side.filter((each) => each.kind === kind).map(neighbourLine), MOST_LINES);
  return card("Data", null, h("div.content",
    lines("Comes after", upstream, "job"),
    lines("Reads", upstream, "dataset") || h("p.empty", "It is not known to read anything."),
    lines("Writes", downstream, "dataset"),
    lines("Comes before", downstream, "job")));
}

function aboutCard({ imported }) {
  return card("About", null, h("div.content",
    h("div.body", facts([["Known from", imported]])),
    h("p.empty", "It is here for its lineage. sched does not run it.")));
}
