// Lineage: the graph of jobs and datasets, now or as it was at any moment.

import { h, patch } from "../../lib/dom.js";
import { bareName, moment } from "../../lib/format.js";
import { JOB_STATES } from "../../lib/states.js";
import { firstJob, notice, refusal } from "../../ui/blocks.js";
import { commonFacets, filterBar, matcher } from "../../ui/filters.js";
import { Clock } from "./clock.js";
import { endsOfEdgesFrom, sourcesIn } from "./graph.js";
import { listenForKeys } from "./keys.js";
import { Panel } from "./panel.js";
import { listenForPointing } from "./pointing.js";
import { Scene } from "./scene.js";
import { timeBar } from "./slider.js";
import { Stage } from "./stage.js";
import { Steering } from "./steering.js";
import { census, scopeControls, zoomControls } from "./toolbar.js";
import { spoken } from "./words.js";

const FILTERS = ["q", "owner", "tag", "state", "source"];

export default function (page) {
  new LineagePage(page).start();
}

class LineagePage {
  #scope = h("div.scope");
  #census = h("div.census", { role: "group", "aria-label": "What is shown" });
  #message = h("div.message");
  #voice = h("p.spoken", { "aria-live": "polite" });
  #matches = null;
  #centreKey = null;

  constructor(page) {
    this.page = page;
    this.stage = new Stage(page.signal, {
      room: () => this.#room(),
      onMove: () => page.setParams({ view: this.stage.viewpoint }),
    });
    this.scene = new Scene(page, {
      onLoad: () => this.#showScene(),
      onNews: () => this.#sync(),
      onRun: (node, wentBadly) => this.stage.flash(node, wentBadly ? "failed" : "running"),
      onError: (error) => {
        this.#showMessage(refusal(error));
        this.panel.sync();
      },
    });
    this.steering = new Steering(page, this.scene, this.stage, {
      onView: () => this.#load(),
      onSelect: (node) => this.#showSelection(node),
    });
    this.clock = new Clock(page, this.scene, () => this.timeBar.sync());
    this.timeBar = timeBar(page, this.scene, this.clock);
    this.panel = new Panel(page, this.scene, this.steering);
    this.filters = filterBar(page, {
      placeholder: "Find",
      facets: [
        ...commonFacets(() => this.scene.graph?.nodes ?? [],
          [...JOB_STATES, "late", "imported", "gone"]),
        { name: "source", title: "Edge source", options: () => sourcesIn(this.scene.graph) },
      ],
      onChange: () => this.#sync(),
    });
  }

  start() {
    const { page, stage } = this;
    const canvas = stage.surface.element;
    const ariaLabel = "Lineage graph. The arrow keys follow its edges.";
    Object.assign(canvas, { tabIndex: 0, role: "application", ariaLabel });
    page.root.classList.add("lineage");
    page.root.append(
      h("div.toolbar", h("h1.spoken", "Lineage"), this.#scope, this.filters.element),
      h("div.stage",
        canvas, zoomControls(stage), this.#census, this.#message, this.panel.element, this.#voice),
      this.timeBar.element,
    );
    listenForPointing(stage, this.steering);
    listenForKeys(page, { ...this, say: (text) => patch(this.#voice, text) });
    this.filters.element.onkeydown = ({ key, target }) => {
      if (key === "Enter" && target.type === "search") this.#findNext([...(this.#matches ?? [])]);
    };
    page.onParams = () => this.#takeUpAddress();
    this.#takeUpAddress();
  }

  #takeUpAddress() {
    this.stage.viewpoint = this.page.params.get("view");
    this.filters.sync();
    this.clock.keepUp();
    this.clock.pause();
    this.#load();
  }

  #load() {
    this.scene.load();
    this.timeBar.sync();
    patch(this.#scope, scopeControls(this.steering, this.scene.graph));
  }

  #showScene() {
    const { stage, steering, scene: { graph } } = this;
    this.#showMessage(graph.nodes.length ? null : this.#whyEmpty());
    // A column is followed to see who is hurt, which its panel says.
    if (graph.centre?.of && graph.centre.key !== this.#centreKey && !steering.selected) {
      this.page.setParams({ select: graph.centre.key });
    }
    this.#centreKey = graph.centre?.key;
    // First, since the graph is fitted to what the panel leaves free.
    this.#sync();
    stage.show(graph, steering.anchor ?? steering.selected?.key ?? graph.centre?.key);
    steering.anchor = null;
    this.timeBar.sync();
  }

  #showSelection(node) {
    const losesFocus = !node && this.panel.element.contains(document.activeElement);
    if (losesFocus) this.stage.surface.element.focus();
    patch(this.#voice, node && spoken(node));
    this.#sync();
  }

  #showMessage(message) {
    patch(this.#message, message);
    this.page.root.classList.toggle("bare", Boolean(message?.matches(".first-job")));
    patch(this.#scope, scopeControls(this.steering, this.scene.graph));
    this.page.setTitle([this.scene.graph?.centre?.name, "Lineage"].filter(Boolean).join(" · "));
  }

  #whyEmpty() {
    const [{ at }, { name }] = [this.scene, this.steering];
    if (at === null && !name) return firstJob();
    const what = name && [bareName(name), this.steering.column].filter(Boolean).join(".");
    const was = name ? `${what} was not` : "Nothing was";
    return notice(
      at === null ? `${what} has left the graph` : `${was} in the graph at ${moment(at)}`,
      "The diamonds on the slider's track mark where the graph changed.");
  }

  #sync() {
    const { page: { params }, scene: { graph }, steering } = this;
    if (!graph) return;
    const isFiltered = FILTERS.some((name) => params.has(name));
    const sources = params.getAll("source");
    const candidates = sources.length ? endsOfEdgesFrom(sources, graph) : graph.nodes;
    this.#matches = isFiltered ? new Set(candidates.filter(matcher(params))) : null;
    const { selected, family, expanded } = steering;
    this.stage.emphasise({ selected, family, expanded, sources, matches: this.#matches });
    patch(this.#census, census(graph, this.#matches, (nodes) => this.#findNext(nodes)));
    this.panel.sync();
  }

  #findNext(nodes) {
    const next = nodes[(nodes.indexOf(this.steering.selected) + 1) % nodes.length];
    if (next) this.steering.select(next, { closely: !this.stage.showsCards });
  }

  /** The panel lies over the right of the canvas, or on a narrow screen over its bottom. */
  #room() {
    const [{ width, height }, panel] = [this.stage.surface, this.panel.element];
    if (panel.hidden) return { width, height };
    const { offsetLeft: left, offsetTop: top } = panel;
    return left ? { width: left, height } : { width, height: top };
  }
}
