// The timeline: one lane for each job, with its runs as bars. This ties its parts to the address.

import { h, patch } from "../../lib/dom.js";
import { counted } from "../../lib/format.js";
import { on } from "../../lib/live.js";
import { firstJob, notice, refusal } from "../../ui/blocks.js";
import { iconButton } from "../../ui/icons.js";
import { Chart } from "./chart.js";
import { runIdIn } from "./external.js";
import { Framing } from "./framing.js";
import { endOf } from "./geometry.js";
import { SHORTCUTS, listenForKeys } from "./keys.js";
import { legend } from "./legend.js";
import { Panel } from "./panel.js";
import { listenForPointer } from "./pointer.js";
import { headerKey } from "./rows.js";
import { Scope } from "./scope.js";
import { Selection } from "./selection.js";
import { toolbar } from "./toolbar.js";
import { View } from "./view.js";

export default function (page) {
  page.setTitle("Timeline");
  page.shortcuts = SHORTCUTS;
  new Timeline(page).restore();
}

class Timeline {
  #spoken = h("p.spoken", { "aria-live": "polite" });
  #corner = h("span.row");
  #empty = h("div.timeline-empty");
  /** What the address asks for that has to wait for the related jobs or the chain. */
  #pending = null;

  actions = {
    select: (bar, offset) => this.#select(bar, offset),
    visit: (bar) => this.#visit(bar),
    toggle: (header) => this.#fold([header], !header.isCollapsed),
    toggleChain: () => this.#toggleChain(),
    toggleFollowing: () => (this.view.isFollowing ? this.view.pan(0) : this.view.follow()),
    fit: () => (this.selection.bar ? this.framing.chain() : this.framing.everything()),
    refilter: () => this.#refilter(),
    announce: (text) => patch(this.#spoken, text),
  };

  constructor(page) {
    const { signal } = (this.page = page);
    this.view = new View(() => this.#moved());
    this.selection = new Selection(signal, () => this.#update());
    this.scope = new Scope(page, this.selection, () => this.#update());
    this.chart = new Chart(signal, this.view, this.selection, {
      corner: this.#corner,
      onToggle: this.actions.toggle,
      onScroll: () => this.#scrolled(),
      onFrame: (frame) => {
        this.framing.keepFull(frame);
        this.chart.say(this.#explanation(frame.isBlank));
      },
    });
    this.framing = new Framing(signal, this.chart);
    this.toolbar = toolbar(page, this.view, this.scope, this.actions);
    this.panel = new Panel(page, this.selection, this.actions);
    Object.assign(this.chart.surface.element, {
      tabIndex: 0,
      role: "application",
      ariaLabel: "Timeline. The arrow keys move between runs and lanes.",
    });
    this.body = h("div.timeline", h("h1.spoken", "Timeline"), this.toolbar.element,
      h("div.timeline-body", this.chart.element, this.panel.element),
      legend(signal));
    page.root.append(this.body, this.#empty, this.#spoken);
    listenForPointer(this.chart, this.actions);
    listenForKeys(signal, this.chart, this.actions);
    on("jobs", () => this.#update(), signal);
    page.onParams = () => this.restore();
  }

  /** Show what the address says. */
  restore() {
    const { params } = this.page;
    const id = runIdIn(params.get("run"));
    this.#pending = { top: params.get("top"), hasWindow: this.view.restore(params) };
    if (id !== this.selection.id) {
      this.selection.set(id);
      this.panel.open();
    }
    this.toolbar.syncFilters();
    this.#update();
  }

  #update() {
    const { chart, selection, scope } = this;
    this.body.hidden = scope.isEmpty;
    this.toolbar.syncScope();
    patch(this.#empty, this.body.hidden && firstJob());
    chart.setRows(scope.rows());
    this.panel.update();
    this.#updateCorner();
    if (this.#pending && selection.isSettled && !scope.isLoading) this.#arrive();
  }

  #arrive() {
    const { chart, selection: { bar } } = this;
    const { top, hasWindow } = this.#pending;
    this.#pending = null;
    chart.cursor = bar?.job;
    chart.scrollTo(chart.rows.indexOf(top) ?? 0);
    if (bar && !top) this.#revealLane(bar.job);
    if (bar && !hasWindow) this.framing.chain();
    else if (!hasWindow) this.framing.recent();
  }

  #refilter() {
    const hasWindow = this.chart.hasWindow && !(this.view.isAutomatic && !this.selection.id);
    this.#pending = { top: null, hasWindow };
    this.page.setParams({ chain: null });
    this.toolbar.syncFilters();
    this.#update();
  }

  #select(bar, offset = null) {
    const { page, selection, chart } = this;
    const id = bar?.id ?? null;
    chart.cursor = bar?.job;
    chart.redraw();
    if (id === selection.id) return offset === null || this.panel.goTo(offset);
    const [last, wasChainOnly] = [selection.bar, this.scope.isChainOnly];
    const chain = id && page.params.get("chain");
    // Back closes the panel, rather than retracing every run that was looked at.
    page.setParams({ run: id, offset, search: null, chain }, { push: !selection.id });
    if (!id && this.panel.element.contains(document.activeElement)) chart.surface.element.focus();
    selection.set(id, bar);
    this.panel.open();
    this.#update();
    if (bar) chart.reveal(bar.job);
    else if (wasChainOnly) chart.reveal(last?.job, { centre: true });
  }

  #visit(bar) {
    this.#revealLane(bar.job);
    this.#select(bar);
    this.view.reveal(bar.start, endOf(bar));
  }

  #revealLane(job) {
    const key = headerKey(this.scope.jobs.find(({ name }) => name === job)?.namespace);
    if (this.page.params.getAll("collapsed").includes(key)) this.#fold([{ key }], false);
    this.chart.reveal(job, { centre: true });
  }

  #toggleChain() {
    const { bar } = this.selection;
    if (!bar) return;
    this.page.setParams({ chain: this.scope.isChainOnly ? null : 1 }, { push: true });
    this.#update();
    if (this.scope.isChainOnly) this.framing.chain();
    this.chart.reveal(bar.job, { centre: true });
  }

  #fold(headers, isCollapsed) {
    const keys = headers.map((header) => header.key);
    const others = this.page.params.getAll("collapsed").filter((key) => !keys.includes(key));
    this.page.setParams({ collapsed: isCollapsed ? [...others, ...keys] : others });
    this.#update();
  }

  #moved() {
    this.chart.hasWindow = true;
    this.framing.giveWay();
    this.page.setParams(this.view.params);
    this.toolbar.syncView();
    this.chart.redraw();
  }

  #scrolled() {
    const { topIndex, rows } = this.chart;
    const top = (topIndex > 0 && rows.all[topIndex]?.key) || null;
    if (!this.#pending && top !== this.page.params.get("top")) this.page.setParams({ top });
  }

  #updateCorner() {
    const { headers, jobCount } = this.chart.rows;
    const isAnyOpen = headers.some((header) => !header.isCollapsed);
    const [name, title] = isAnyOpen ? ["down", "Collapse all"] : ["right", "Expand all"];
    patch(this.#corner,
      headers.length > 0 && iconButton(name, title, () => this.#fold(headers, isAnyOpen)),
      h("span.optional", counted(jobCount, "job")));
  }

  /** Why there is nothing to see, if there is not. */
  #explanation(isBlank) {
    const { chart, scope, framing } = this;
    if (scope.error) return refusal(scope.error);
    if (!chart.rows.jobCount && !scope.isLoading) {
      return notice("No job matches", "Change or clear the filters to see more lanes.");
    }
    if (!isBlank) return null;
    if (!framing.hasRuns && this.view.isAutomatic) {
      return h("p.timeline-hint", "These jobs have not run yet.");
    }
    return h("p.timeline-hint", "No runs in this stretch of time.",
      h("button.button", { onclick: () => framing.recent() }, "Go to the latest"));
  }
}
