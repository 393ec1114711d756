// One run: why it ran, what it read and wrote, how it compares, and its log.

import { get } from "../../lib/api.js";
import { h, isTyping, patch } from "../../lib/dom.js";
import { label, took } from "../../lib/format.js";
import { live, watch } from "../../lib/live.js";
import { href, navigate } from "../../lib/router.js";
import { mayOperate } from "../../lib/session.js";
import { every } from "../../lib/timers.js";
import { LOG_SHORTCUTS, logViewer } from "../../log/viewer.js";
import { firstJob, notice, refusal } from "../../ui/blocks.js";
import { resultsOfRun } from "../../ui/checks.js";
import { checksCard } from "./checks.js";
import { comparisonCard } from "./comparison.js";
import { heading, summaryCard, versionCards } from "./summary.js";

const STEPS = { "[": "previous", "]": "next" };
const SHORTCUTS = [[["[", "]"], "Previous or next run of this job"]];

export default function runPage(page) {
  const id = page.params.get("id");
  page.setTitle("Run");
  if (id) showRun(page, id);
  else page.root.append(notice("Which run?", h("a", { href: "/runs" }, "Choose one.")));
}

function showRun(page, id) {
  const [top, about, log] = [h("header.run-top"), h("div.run-about"), h("section.card.run-log")];
  const layout = h(mayOperate() ? "div.run" : "div.run.without-log", top, about, log);
  const path = `runs/${encodeURIComponent(id)}`;
  let shown = null;

  async function load() {
    const [run, relatives] = await Promise.all([path, `${path}/relatives`]
      .map((each) => get(each, {}, page.signal)));
    const runs = new Map(relatives.runs.map((each) => [each.id, each]));
    const [comparison, checks] =
      await Promise.all([compare(page, run, relatives), resultsOfRun(run.id, page.signal)]);
    shown = { run, ...relatives, runs, comparison, checks, page, refresh };
    page.setTitle(`Run ${run.id} of ${label(run.job, run.partition)}`);
    patch(top, heading(shown));
    patch(about, summaryCard(shown), checksCard(shown), comparisonCard(shown), versionCards(shown));
    if (!layout.isConnected) page.root.replaceChildren(layout);
    if (!log.firstChild) log.append(viewerFor(page, run.id));
  }

  const refresh = watch(page.signal, load, {
    events: (event) => (shown ? concerns(event, shown) : event.run === Number(id)),
    // Only a change of the list itself, such as a new name.
    jobs: () => false,
    onError: (error) => page.root.replaceChildren(live.jobs.size ? refusal(error) : firstJob()),
  });
  page.shortcuts = mayOperate() ? [...SHORTCUTS, ...LOG_SHORTCUTS] : SHORTCUTS;
  listen(page, () => shown);
}

function listen(page, shown) {
  const { signal } = page;
  document.addEventListener("keydown", (event) => {
    const other = !isTyping(event) && !event.metaKey && shown()?.[STEPS[event.key]];
    if (other) navigate(href("/run", { id: other }));
  }, { signal });
  every(1000, () => {
    if (shown()?.run.state !== "running") return;
    page.root.querySelector(".run-took")?.replaceChildren(took(shown().run));
  }, signal);
}

function concerns(event, { run, runs, next }) {
  if (runs.has(event.run)) return true;
  if (event.kind !== "run.started") return false;
  if (event.job === run.job) return !next || event.partition === run.partition;
  // The start of a run names the datasets that caused it.
  return run.outputs.some(({ dataset }) => event.text.includes(dataset.split("{")[0]));
}

/** With the run in the address, or else the last success. A refusal is kept as its `error`. */
async function compare(page, run, relatives) {
  const before = page.params.get("compare") ?? relatives.last_success;
  if (!before) return null;
  return get("diff", { before, after: run.id }, page.signal).catch((error) => {
    if (!error.status) throw error;
    return { error };
  });
}

function viewerFor(page, runId) {
  return logViewer(page.signal, runId, {
    offset: page.params.get("offset"),
    search: page.params.get("search"),
    onMove: (place) => page.setParams(place),
    keysIn: document,
  }).element;
}
