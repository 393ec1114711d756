// A drawing from the server as nodes and edges that know each other, in the canvas's own units.

import { least } from "../../lib/maths.js";

export const COLUMN = 240;
export const CARD = { width: 184, height: 44 };

const SOLID_ROLES = ["input", "output", "feeds"];

export class Graph {
  /** Every node of the drawing, in its order. `nodes` and `edges` have those that are shown. */
  drawn;
  nodes = [];
  edges = [];
  byKey = new Map();
  #drawnEdges;

  constructor({ shape, centre, nodes, edges, edge_kinds: kinds }) {
    this.shape = shape;
    this.drawn = nodes.map(nodeOf);
    this.centre = this.drawn[centre] ?? null;
    this.#drawnEdges = edges.map(([start, end, kind, lane, since]) => ({
      ...kinds[kind],
      start: this.drawn[start],
      end: this.drawn[end],
      isDashed: !SOLID_ROLES.includes(kinds[kind].role),
      lane,
      since,
    }));
    const furthest = (axis) => least(this.drawn, ({ home }) => -home[axis])?.home[axis] ?? 0;
    /** From the middle of the first card to that of the last. */
    this.size = { x: furthest("x"), y: furthest("y") };
  }

  /** Show what had been seen by then, in milliseconds, or with null everything. */
  showAsOf(at) {
    const isSeen = ({ since }) => at === null || since <= at / 1000;
    const nodes = this.drawn.filter(isSeen);
    const edges = this.#drawnEdges.filter((edge) => [edge, edge.start, edge.end].every(isSeen));
    if (nodes.length === this.nodes.length && edges.length === this.edges.length) return;
    Object.assign(this, { nodes, edges, byKey: new Map(nodes.map((node) => [node.key, node])) });
    for (const node of nodes) Object.assign(node, { up: [], down: [] });
    for (const { start, end } of edges) {
      start.down.push(end);
      end.up.push(start);
    }
  }
}

export function isWithin({ x, y }, { left, right, top, bottom }) {
  return x > left && x < right && y > top && y < bottom;
}

/** For each node that is related to this one: "up", "down", in a cycle "both", or "self". */
export function familyOf(node) {
  const family = new Map([[node, "self"]]);
  for (const side of ["up", "down"]) {
    const reached = new Set([node]);
    for (const each of reached) for (const other of each[side]) reached.add(other);
    reached.delete(node);
    for (const each of reached) family.set(each, family.has(each) ? "both" : side);
  }
  return family;
}

/** Where its edges are known from, each with how many. */
export function sourcesIn(graph) {
  const bySource = Map.groupBy(graph?.edges ?? [], (edge) => edge.source);
  return [...bySource].map(([source, edges]) => [source, edges.length]).sort();
}

export function endsOfEdgesFrom(sources, graph) {
  const edges = graph.edges.filter((edge) => sources.includes(edge.source));
  return edges.flatMap(({ start, end }) => [start, end]);
}

/** A name's telling end, and what comes before: `raw/orders/{date}.csv` is told by `orders/…`. */
export function splitName(name) {
  const parts = name.split("/");
  const pattern = parts.findIndex((part) => /[{*]/.test(part));
  const last = pattern > 0 ? pattern - 1 : parts.findLastIndex(Boolean);
  return { folder: parts.slice(0, last).join("/"), title: parts.slice(last).join("/") };
}

function nodeOf([kind, name, owner, column, height, imported, of, tags, ...rest]) {
  const [hiddenUp, hiddenDown, since, form] = rest;
  const home = { x: column * COLUMN, y: height };
  return {
    key: `${kind}:${name}`,
    kind,
    name,
    owner,
    tags,
    since,
    /** Where it is known from, if no definition names it. */
    imported,
    /** In a database that was imported: "table", "view" or "materialized view". */
    form,
    /** For a column, the key of its dataset or job, and its own name. */
    of,
    column: of && name.slice(of.length - of.indexOf(":")),
    home,
    // Where it is drawn, which is elsewhere while it glides home.
    x: home.x,
    y: home.y,
    up: [],
    down: [],
    hidden: { up: hiddenUp, down: hiddenDown },
    state: "waiting",
    /** The state in words, which in the past are not always its name. */
    word: "",
    /** A dataset's version, or the run that explains a job's state. */
    number: null,
    counts: null,
  };
}
