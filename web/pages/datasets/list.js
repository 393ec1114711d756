// Every dataset. After the first load, only those that have changed are asked for.

import { getAll } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { size } from "../../lib/format.js";
import { live, on, watch } from "../../lib/live.js";
import { hintsAt, rewires } from "../../lib/news.js";
import { href } from "../../lib/router.js";
import { badge } from "../../lib/states.js";
import { delay } from "../../lib/timers.js";
import { firstJob, notice } from "../../ui/blocks.js";
import { datasetLink, jobLink, prose, since } from "../../ui/text.js";
import { commonColumns, listPage } from "../details/list-page.js";

const STATES = ["unreadable", "late", "changing", "gone", "missing", "present", "imported"];
/** With more changes than this, the whole list is loaded. */
const MOST_NAMED = 40;
/** The more that has changed, the longer the rest, so that open lists do not slow a build. */
const REST_PER_CHANGE_MS = 100;

export default function (page) {
  const datasets = new Map();
  const stale = new Set();
  let isAllStale = true;
  let restUntil = 0;
  const draw = listPage(page, {
    title: "Datasets",
    noun: "dataset",
    items: () => [...datasets.values()],
    states: STATES,
    columns: columns(),
    hrefOf: (dataset) => href("/dataset", { name: dataset.name }),
    whenEmpty: () => (live.jobs.size ? noDatasets() : firstJob()),
  });

  async function load() {
    if (!isAllStale && !stale.size) return;
    await delay(restUntil - performance.now());
    restUntil = performance.now() + REST_PER_CHANGE_MS * Math.min(stale.size, MOST_NAMED);
    const name = isAllStale || stale.size > MOST_NAMED ? [] : [...stale];
    isAllStale = false;
    stale.clear();
    const found = await getAll("datasets", { name }, page.signal);
    if (!name.length) datasets.clear();
    for (const dataset of found) datasets.set(dataset.name, dataset);
    draw();
  }

  on("gap", () => (isAllStale = true), page.signal);
  const refresh = watch(page.signal, load);
  on("events", ({ events }) => {
    for (const event of events) {
      if (rewires(event)) isAllStale = true;
      else if (event.dataset) stale.add(event.dataset);
    }
    if (isAllStale || stale.size) refresh();
  }, page.signal);
  on("jobs", ({ jobs }) => {
    const changed = new Map(jobs.map((job) => [job.name, job]));
    for (const dataset of datasets.values()) {
      const isHinted = (name) => changed.has(name) && hintsAt(changed.get(name), dataset);
      if (dataset.readers.some(isHinted)) stale.add(dataset.name);
    }
    if (stale.size) refresh();
  }, page.signal);
}

function columns() {
  const { state, owner } = commonColumns(STATES);
  return [
    {
      name: "name", title: "Dataset",
      cell: ({ name }) => datasetLink(name), order: ({ name }) => name,
    },
    { ...state, cell: (dataset) => h("span", { title: dataset.error }, stateOf(dataset)) },
    {
      name: "kind", title: "Kind", classes: ".muted.optional.roomy",
      cell: ({ kind, form }) => form ?? kind, order: ({ kind, form }) => form ?? kind,
    },
    owner,
    {
      name: "size", title: "Size", classes: ".numeric.optional", descending: true,
      cell: ({ size_bytes: bytes }) => bytes != null && size(bytes),
      order: ({ size_bytes: bytes }) => bytes,
    },
    {
      name: "changed", title: "Changed", classes: ".numeric", descending: true,
      cell: ({ changed_at: at }) => at && since(at),
      order: ({ changed_at: at }) => at && Date.parse(at),
    },
    {
      name: "writer", title: "Written by", classes: ".optional",
      cell: writers, order: (dataset) => dataset.writers[0] ?? dataset.made_from[0],
    },
  ];
}

function stateOf({ state, imported, late_since: lateSince }) {
  const late = state === "late" && h("span.muted.optional", " ", since(lateSince));
  return [badge(state, state === "imported" ? imported : state), late];
}

function writers({ writers: jobs, made_from: datasets }) {
  const [first, ...others] = jobs.length ? jobs : datasets;
  if (!first) return h("span.muted", "source");
  const more = h("span.partition", { title: others.join(", ") }, `+${others.length}`);
  const link = jobs.length ? jobLink(first) : [h("span.muted", "from "), datasetLink(first)];
  return [link, others.length > 0 && more];
}

function noDatasets() {
  return notice("No job names a dataset yet",
    prose("Say what one reads and writes with `sched set JOB -i INPUT -o OUTPUT`."));
}
