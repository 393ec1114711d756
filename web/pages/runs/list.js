// All runs, newest first.

import { get } from "../../lib/api.js";
import { h, isShortcut, patch } from "../../lib/dom.js";
import { counted, moment } from "../../lib/format.js";
import { live, on, watch } from "../../lib/live.js";
import { badge } from "../../lib/states.js";
import { every } from "../../lib/timers.js";
import { firstJob, notice, refusal } from "../../ui/blocks.js";
import { filterBar, jobFacets } from "../../ui/filters.js";
import { icon } from "../../ui/icons.js";
import { Ledger } from "./ledger.js";
import { runTable } from "./table.js";

const STATES = ["running", "succeeded", "failed", "cancelled", "lost"];
const NEAR_END_PX = 1200;
/** After the pointer has moved over the list, its rows stay where they are for this long. */
const AIMING_MS = 2000;

export default function runsPage(page) {
  const list = new RunList(page);
  const onChange = () => list.filter();
  const facets = [
    ...jobFacets().filter(({ name }) => name !== "state").map(withoutCounts),
    { name: "state", title: "State", options: () => STATES.map((state) => [state]), render: badge },
  ];
  const bar = filterBar(page, { facets, onChange });
  const job = jobField(page, onChange);
  bar.element.prepend(job.element);
  page.root.append(h("h1.spoken", "Runs"), h("div.toolbar", bar.element), list.element);
  page.setTitle("Runs");
  page.shortcuts = [[["j", "k"], "Next or previous run"], [["Enter"], "Open it"]];
  page.onParams = () => [bar.sync, job.sync, onChange].forEach((each) => each());
  onChange();
}

class RunList {
  #page;
  #table = runTable();
  #note = h("div.run-note");
  #scroller = h("div.run-scroller", this.#table.element, this.#note);
  #news = h("button.button.primary.run-news", { hidden: true, onclick: () => this.#toTop() });
  #filtering = new AbortController();
  #ledger = null;
  #prunedBefore = null;
  #reload;
  #aimedAt = -Infinity;
  element = h("div.run-list", this.#scroller, this.#news);

  constructor(page) {
    const { signal } = (this.#page = page);
    page.scroller = this.#scroller;
    this.#scroller.onscroll = () => this.#show();
    this.#scroller.onpointermove = (event) => (this.#aimedAt = event.timeStamp);
    document.addEventListener("keydown", (event) => {
      const count = { j: 1, k: -1 }[event.key];
      if (count && isShortcut(event)) this.#table.step(count);
    }, { signal });
    every(1000, () => this.#show(), signal);
  }

  /** Begin again, with the filters that the address has. */
  filter() {
    this.#filtering.abort();
    this.#filtering = new AbortController();
    const signal = AbortSignal.any([this.#page.signal, this.#filtering.signal]);
    const { params } = this.#page;
    const lists = ["state", "owner", "tag"].map((name) => [name, params.getAll(name)]);
    const ledger = new Ledger({ job: params.get("job"), ...Object.fromEntries(lists) }, signal);
    this.#ledger = null;
    this.#scroller.scrollTop = 0;
    this.#reload = watch(signal, () => this.#load(ledger), {
      // Only a change of the list of jobs, such as a new name.
      jobs: () => false,
      onError: (error) => this.#refuse(error),
    });
    on("events", (news) => {
      ledger.hear(news);
      this.#show();
    }, signal);
  }

  async #load(ledger) {
    const [kept] = await Promise.all([get("retention", {}, this.#page.signal), ledger.reload()]);
    this.#prunedBefore = kept.history_from;
    this.#ledger = ledger;
    this.#show();
  }

  #refuse(error) {
    this.#ledger = null;
    this.#table.element.hidden = this.#news.hidden = true;
    patch(this.#note, live.jobs.size ? refusal(error) : firstJob());
  }

  #show() {
    const ledger = this.#ledger;
    if (!ledger) return;
    const { scrollTop, clientHeight } = this.#scroller;
    const isAiming = performance.now() - this.#aimedAt < AIMING_MS;
    if (!ledger.runs.length || (scrollTop === 0 && !isAiming)) this.#settle(ledger);
    this.#table.show(ledger.runs);
    this.#table.element.hidden = !ledger.runs.length;
    this.#news.hidden = !ledger.waiting.size;
    const count = ledger.hasOverflowed ? "Many new runs" : counted(ledger.waiting.size, "new run");
    patch(this.#news, icon("up"), count);
    patch(this.#note,
      ledger.runs.length ? ending(ledger) : emptiness(this.#page.params),
      this.#prunedBefore && !ledger.hasMore &&
        h("p.muted", `Most runs from before ${moment(this.#prunedBefore)} have been pruned.`));
    const isNearEnd = this.#scroller.scrollHeight - scrollTop - clientHeight < NEAR_END_PX;
    if (!isNearEnd || !ledger.hasMore || ledger.isLoading) return;
    // If it fails, the next second tries again.
    ledger.loadMore().then(() => this.#show(), () => {});
  }

  #settle(ledger) {
    if (ledger.hasOverflowed && !ledger.isLoading) this.#reload();
    ledger.settle();
  }

  #toTop() {
    this.#aimedAt = -Infinity;
    this.#scroller.scrollTop = 0;
    this.#show();
  }
}

/** Those count jobs, which here would be taken for runs. */
function withoutCounts(facet) {
  return { ...facet, options: () => facet.options().map(([value]) => [value]) };
}

function jobField(page, onChange) {
  const names = h("datalist", { id: "job-names" });
  const option = (value) => h("option", { value });
  const apply = () => {
    if (field.value === (page.params.get("job") ?? "")) return;
    page.setParams({ job: field.value });
    onChange();
  };
  const field = h("input", {
    type: "search",
    list: names.id,
    placeholder: "Filter by job",
    "aria-label": "Job",
    "data-filter": true,
    onfocus: () => patch(names, [...live.jobs.keys()].sort().map(option)),
    oninput: () => (!field.value || live.jobs.has(field.value)) && apply(),
    onchange: apply,
  });
  const sync = () => (field.value = page.params.get("job") ?? "");
  sync();
  return { element: h("label.field", icon("search"), field, names), sync };
}

function ending({ hasMore, runs }) {
  return h("p.muted", hasMore ? "Loading earlier runs…" : counted(runs.length, "run"));
}

function emptiness(params) {
  if (!live.jobs.size) return firstJob();
  if (params.size) return notice("No run matches", h("a", { href: "/runs" }, "Clear the filters"));
  return notice("Nothing has run yet", "Runs appear here as they start.");
}
