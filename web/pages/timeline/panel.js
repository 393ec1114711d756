// The selected run, beside the timeline: how it went, its causes and effects, and its log.

import { get } from "../../lib/api.js";
import { h, patch } from "../../lib/dom.js";
import { counted, duration, moment, took } from "../../lib/format.js";
import { watch } from "../../lib/live.js";
import { isExternalNews } from "../../lib/news.js";
import { href } from "../../lib/router.js";
import { mayOperate } from "../../lib/session.js";
import { badge, glyph } from "../../lib/states.js";
import { every } from "../../lib/timers.js";
import { runActions } from "../../ui/actions.js";
import { facts, refusal } from "../../ui/blocks.js";
import { resultLine, resultsOfRun, tally } from "../../ui/checks.js";
import { icon, iconButton } from "../../ui/icons.js";
import { datasetLink, jobLink, prose, runLink } from "../../ui/text.js";
import { fetchExternalRun, isExternal } from "./external.js";
import { grip } from "./grip.js";

const MOST_RELATIVES = 4;

export class Panel {
  #summary = h("div.timeline-summary");
  #logBox = h("div.timeline-log");
  element = h("aside.timeline-panel", { "aria-label": "Selected run", hidden: true });
  #run = null;
  #viewer = null;
  #page;
  #selection;
  #actions;

  constructor(page, selection, actions) {
    this.#page = page;
    this.#selection = selection;
    this.#actions = actions;
    this.element.append(grip(this.element), this.#summary, this.#logBox);
  }

  /** Take up a new selection. What was there stays until the new run has come. */
  open() {
    const { id, signal } = this.#selection;
    this.element.hidden = !id;
    this.#run = this.#viewer = null;
    if (!id) return [this.#summary, this.#logBox].forEach((box) => box.replaceChildren());
    const load = async () => {
      if (isExternal(id)) this.#run = await fetchExternalRun(id, signal);
      else this.#run = await fetchRun(id, signal);
      this.update();
      if (isExternal(id)) this.#logBox.replaceChildren();
      else this.#viewer ??= this.#openLog(id, signal);
    };
    const onError = (error) => this.#refuse(error);
    const events = isExternal(id) ? isExternalNews : (event) => event.run === id;
    watch(signal, load, { events, onError });
    every(1000, () => this.#run?.state === "running" && this.update(), signal);
  }

  async goTo(offset) {
    (await this.#viewer)?.goTo(offset);
  }

  update() {
    const run = this.#run;
    if (!run) return;
    if (isExternal(run.id)) return this.#showExternal(run);
    const waitedMs = Date.parse(run.started_at) - Date.parse(run.queued_at);
    const wait = waitedMs > 0 && h("span.muted", `, after waiting ${duration(waitedMs)}`);
    patch(this.#summary,
      h("header",
        h("h2", jobLink(run.job, run.partition)),
        iconButton("fit", "Zoom to its chain", this.#actions.fit),
        this.#closeButton()),
      h("p.row",
        badge(run.state),
        runLink(run.id, `Run ${run.id}`),
        run.attempt > 1 && h("span.chip", `attempt ${run.attempt}`),
        run.mixed && h("span.chip.tone-outdated", "mixed")),
      run.error && h("p.timeline-error", prose(run.error)),
      facts([
        ["Started", [moment(run.started_at), wait]],
        [run.ended_at ? "Took" : "So far", took(run)],
        ["Cause", prose(run.cause)],
        ["Follows", this.#relatives("effect", "cause")],
        ["Led to", this.#relatives("cause", "effect")],
        ["Wrote", run.outputs.slice(0, MOST_RELATIVES).map((version) => written(version, run))],
      ]),
      h("div.row", runActions(run), this.#chainButton(), lineageLink(run)),
      checksOf(run),
    );
  }

  #showExternal(run) {
    patch(this.#summary,
      h("header",
        h("h2", jobLink(run.job)),
        iconButton("fit", "Zoom to it", this.#actions.fit),
        this.#closeButton()),
      h("p.row", badge(run.state), h("span.chip", "external")),
      run.error && h("p.timeline-error", run.error),
      facts([
        ["Started", moment(run.started_at)],
        [run.ended_at ? "Took" : "So far", took(run)],
        ["Run id", h("code", run.key)],
        ["Read", datasetList(run.inputs)],
        ["Wrote", datasetList(run.outputs)],
      ]),
      h("div.row", h("span.muted.grow", "Its own scheduler has the log."), lineageLink(run)),
    );
  }

  /** The far ends of the links that have the selected run at their `near` end. */
  #relatives(near, far) {
    const { id, links, bars } = this.#selection;
    const own = links.filter((link) => link[near] === id);
    const distinct = [...new Map(own.map((link) => [link[far] ?? link.dataset, link])).values()];
    const shown = distinct.slice(0, MOST_RELATIVES).map((link) => {
      const bar = bars.get(link[far]);
      const maker = link[far] ? ` from run ${link[far]}, which was pruned` : " from outside";
      if (!bar) return h("span", datasetLink(link.dataset), h("span.muted", maker));
      const onclick = () => this.#actions.visit(bar);
      return h("button.timeline-relative", { onclick }, glyph(bar.state),
        h("span.name", link.dataset ? bar.job : `attempt ${bar.attempt}`),
        bar.partition && h("span.partition", bar.partition));
    });
    const more = distinct.length - shown.length;
    return shown.length > 0 &&
      h("div.timeline-relatives", shown, more > 0 && h("span.muted", `and ${more} more`));
  }

  #chainButton() {
    const { bars, isTruncated } = this.#selection;
    const isOn = this.#page.params.has("chain");
    const size = `${isTruncated ? "nearest " : ""}${counted(bars.size, "run")}`;
    const attributes = { onclick: this.#actions.toggleChain, "aria-pressed": isOn };
    return (isOn || bars.size > 1) &&
      h("button.button", attributes, icon("timeline"), "Only this chain", h("span.muted", size));
  }

  #closeButton() {
    return iconButton("close", "Close the panel", () => this.#actions.select(null));
  }

  #refuse(error) {
    this.#run = null;
    patch(this.#summary, h("header", h("h2"), this.#closeButton()), refusal(error));
    this.#logBox.replaceChildren();
  }

  /** The viewer is loaded when first needed, which keeps it out of the way of the first frame. */
  async #openLog(id, signal) {
    const { LOG_SHORTCUTS, logViewer } = await import("../../log/viewer.js");
    if (signal.aborted) return null;
    const { params, shortcuts } = this.#page;
    if (mayOperate()) this.#page.shortcuts = [...new Set([...shortcuts, ...LOG_SHORTCUTS])];
    const viewer = logViewer(signal, id, {
      offset: params.get("offset"),
      search: params.get("search"),
      onMove: ({ offset, search }) => this.#page.setParams({ offset, search }),
    });
    this.#logBox.replaceChildren(viewer.element);
    return viewer;
  }
}

async function fetchRun(id, signal) {
  const [run, checks] =
    await Promise.all([get(`runs/${id}`, {}, signal), resultsOfRun(id, signal)]);
  return { ...run, checks };
}

function checksOf({ checks }) {
  const faults = checks.filter((each) => each.outcome !== "passed").slice(0, MOST_RELATIVES);
  return checks.length > 0 && h("div.timeline-checks",
    h("p.row", h("span.muted", "Checks"), tally(checks)),
    faults.map((result) => resultLine(result, { withEvidence: false })));
}

function lineageLink({ job, started_at: start, ended_at: end }) {
  const [words, url] = ["Lineage then", href("/lineage", { name: `job:${job}`, at: end ?? start })];
  return h("a.button.quiet", { href: url, "aria-label": words },
    icon("lineage"), h("span.optional", words));
}

function written({ dataset, partition, version, run: maker }, run) {
  const words = maker === run.id ? ` v${version}` : ` unchanged at v${version}`;
  return h("div", datasetLink(dataset, partition), h("span.muted", words));
}

function datasetList(names) {
  const shown = names.slice(0, MOST_RELATIVES).map((name) => h("div", datasetLink(name)));
  const more = names.length - shown.length;
  return more > 0 ? [...shown, h("span.muted", `and ${more} more`)] : shown;
}
