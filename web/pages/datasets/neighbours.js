// The jobs that write and read a dataset, and all that lies below it.

import { get } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { counted, number } from "../../lib/format.js";
import { live, on } from "../../lib/live.js";
import { rewires } from "../../lib/news.js";
import { glyph } from "../../lib/states.js";
import { liveCard } from "../../ui/blocks.js";
import { icon } from "../../ui/icons.js";
import { folded, group } from "../../ui/tables.js";
import { datasetLink, jobLink, since } from "../../ui/text.js";
import { neighbourLine } from "../details/imported.js";

const MOST_OWNERS = 8;
const MOST_LINES = 200;

export function jobsCard(subject) {
  const { element, draw } = liveCard("Jobs");
  const show = () => {
    const { imported, upstream, downstream } = subject.value;
    if (imported) return draw(null);
    const writers = without(upstream, subject.value.writers);
    const readers = without(downstream, subject.value.readers);
    draw(null,
      group("Written by", writers.map(jobLine)) || h("p.empty", "No registered job writes it."),
      group("Read by", readers.map(jobLine)) || h("p.empty", "No registered job reads it."));
  };
  const isShown = ({ name }) =>
    subject.value.writers.includes(name) || subject.value.readers.includes(name);
  subject.follow(show);
  on("jobs", ({ jobs }) => jobs.some(isShown) && show(), subject.signal);
  return element;
}

export function importedCard(subject) {
  const { element, draw } = liveCard("Imported lineage");
  const kindOf = ({ kind, source }) => (source === "schema from" ? "message" : kind);
  const lines = (title, side, kind) =>
    group(title, side.filter((each) => kindOf(each) === kind).map(neighbourLine));
  subject.follow(({ upstream, downstream }) => draw(null,
    lines("Defined by", upstream, "message"), lines("Defines", downstream, "message"),
    lines("Written by", upstream, "job"), lines("Made from", upstream, "dataset"),
    lines("Read by", downstream, "job"), lines("Feeds", downstream, "dataset")));
  return element;
}

export function impactCard(subject) {
  const { element, draw } = liveCard("If it changes");
  subject.watch(async () => {
    const impact = await get("impact", { dataset: `dataset:${subject.name}` }, subject.signal);
    const owners = Object.entries(impact.by_owner).sort(([, a], [, b]) => b.length - a.length);
    const [unowned, users] = [withoutOwner(impact), impact.queried_by];
    if (unowned.length) owners.push(["No known owner", unowned]);
    draw(
      tally(impact.jobs.length, impact.datasets.length),
      folded(owners.map(ownersShare), MOST_OWNERS),
      !owners.length && !users.length && h("p.empty", "Nothing lies downstream."),
      group("Queried by", users.slice(0, MOST_LINES).map(userLine)));
  }, { events: rewires });
  return element;
}

function without(neighbours, jobs) {
  return jobs.filter((job) => !neighbours.some(({ kind, name }) => kind === "job" && name === job));
}

function withoutOwner({ jobs, datasets, by_owner: byOwner }) {
  const keyOf = ({ kind, name }) => `${kind}:${name}`;
  const owned = new Set(Object.values(byOwner).flat().map(keyOf));
  const nodes = (kind, names) => names.map((name) => ({ kind, name }));
  const all = [...nodes("job", jobs), ...nodes("dataset", datasets)];
  return all.filter((node) => !owned.has(keyOf(node)));
}

function jobLine(name) {
  const job = live.jobs.get(name);
  return h("div.line", { title: job?.reason },
    glyph(job?.state), h("span.grow", jobLink(name)), h("span.muted", job?.owner));
}

function userLine({ user, datasets, last_at: lastAt }) {
  return h("div.line", { title: datasets.join("\n") },
    icon("user"), h("span.grow.name", user), h("span.muted", since(lastAt)));
}

function ownersShare([owner, nodes]) {
  const jobs = nodes.filter(({ kind }) => kind === "job");
  const ordered = [...jobs, ...nodes.filter(({ kind }) => kind !== "job")];
  const line = ({ kind, name }) =>
    h("div.line", icon(kind), h("span.grow", kind === "job" ? jobLink(name) : datasetLink(name)));
  return h("details.share", { "data-key": owner },
    h("summary.line", icon("right"), h("span.grow.name", owner),
      h("span.muted.numeric", tally(jobs.length, nodes.length - jobs.length))),
    ordered.slice(0, MOST_LINES).map(line),
    nodes.length > MOST_LINES &&
      h("div.line.muted", `And ${number(nodes.length - MOST_LINES)} more.`));
}

function tally(jobs, datasets) {
  const parts = [jobs && counted(jobs, "job"), datasets && counted(datasets, "dataset")];
  return parts.filter(Boolean).join(", ");
}
