// Choosing what is shown and what is selected. Every choice goes through the address.

import { bareName } from "../../lib/format.js";
import { pickName } from "../../ui/picker.js";
import { familyOf } from "./graph.js";
import { DEFAULT_DEPTH } from "./scene.js";

export const DEEPEST = 99;
/** As many as the server takes. Beyond that, the oldest are collapsed. */
const MOST_EXPANDED = 200;
const AFRESH = { column: null, up: null, down: null, view: null };

export class Steering {
  /** The key of the node that is to stay in place when the layout next changes. */
  anchor = null;
  #page;
  #scene;
  #stage;
  #listeners;
  #family = null;
  /** Those that the family was found along. */
  #edges = null;

  /** `onView()` when another part of the graph is wanted, and `onSelect(node)`. */
  constructor(page, scene, stage, listeners) {
    this.#scene = scene;
    this.#page = page;
    this.#stage = stage;
    this.#listeners = listeners;
  }

  get name() {
    return this.#page.params.get("name");
  }

  get column() {
    return this.name && this.#page.params.get("column");
  }

  get depth() {
    return Number(this.#page.params.get("depth") ?? DEFAULT_DEPTH);
  }

  get selected() {
    return this.#scene.graph?.byKey.get(this.#page.params.get("select")) ?? null;
  }

  get family() {
    const [node, edges] = [this.selected, this.#scene.graph?.edges];
    if (this.#family?.get(node) !== "self" || edges !== this.#edges) {
      [this.#family, this.#edges] = [node && familyOf(node), edges];
    }
    return this.#family;
  }

  get expanded() {
    const { params } = this.#page;
    return { up: new Set(params.getAll("up")), down: new Set(params.getAll("down")) };
  }

  select(node, how) {
    this.#page.setParams({ select: node?.key });
    this.#listeners.onSelect(node);
    if (node) this.#stage.reveal(node, how);
  }

  async choose() {
    const picked = await pickName("Show the neighbourhood of a job or dataset");
    if (picked) this.centreOn(`${picked.kind}:${picked.name}`);
  }

  /** The neighbourhood of a node, or with null the whole graph. */
  centreOn(key) {
    if (key === null && !this.name) return this.#stage.fit();
    const node = this.#scene.graph?.byKey.get(key);
    if (node?.of?.startsWith("dataset:")) return this.follow(node.of, node.column);
    if (node?.of) return this.centreOn(node.of);
    this.#stage.viewpoint = null;
    const depth = key && this.#page.params.get("depth");
    const select = this.column ? key : this.#page.params.get("select");
    this.#go({ ...AFRESH, name: key, depth, select }, key);
  }

  /** The lineage of one column of a dataset. */
  follow(key, column) {
    this.#stage.viewpoint = null;
    const select = `column:${bareName(key)}.${column}`;
    this.#go({ ...AFRESH, name: key, column, select }, select);
  }

  setDepth(depth) {
    if (!this.name || this.column || depth < 0 || depth > DEEPEST) return;
    this.#go({ depth: depth === DEFAULT_DEPTH ? null : depth }, this.#scene.graph?.centre?.key);
  }

  /** Show the neighbours that a node hides on one side, or hide those that it was made to show. */
  toggle(node, side) {
    const keys = this.expanded[side];
    if (!keys.delete(node.key)) {
      if (!node.hidden[side]) return;
      keys.add(node.key);
    }
    this.#stage.isFitted = false;
    this.#go({ [side]: [...keys].slice(-MOST_EXPANDED) }, node.key);
  }

  #go(changes, anchor) {
    this.anchor = anchor;
    this.#page.setParams(changes, { push: true });
    this.#listeners.onView();
  }
}
