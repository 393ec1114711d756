// The parts of the panel that list things: a node's neighbours, and a dataset's columns.

import { h } from "../../lib/dom.js";
import { number } from "../../lib/format.js";
import { icon } from "../../ui/icons.js";
import { folded } from "../../ui/tables.js";
import { labelOf } from "./words.js";

const MOST_NEIGHBOURS = 4;
const MOST_COLUMNS = 18;
const MOST_LISTED = 300;

/** Those that are drawn on one side of a node, each with where its edge is known from. */
export function neighbourList(node, side, graph, onPick) {
  const [near, far] = side === "up" ? ["end", "start"] : ["start", "end"];
  const edges = graph.edges.filter((edge) => edge[near] === node);
  const row = ({ [far]: other, source }) =>
    h("button.neighbour", { title: other.name, onclick: () => onPick(other) },
      icon(other.kind), h("span.grow.name", labelOf(other)), h("span.muted", source));
  return edges.length > 0 && h("div", { "data-key": node.key },
    folded(edges.slice(0, MOST_LISTED).map(row), MOST_NEIGHBOURS),
    edges.length > MOST_LISTED && h("p.muted", `and ${number(edges.length - MOST_LISTED)} more`));
}

export function columnList(columns, current, onPick) {
  const chip = (name) => h("button.chip",
    { "aria-pressed": name === current, title: name, onclick: () => onPick(name) }, name);
  return columns?.length > 0 && h("section.column-list", { "aria-label": "Columns" },
    h("div.row", h("h3", "Columns"), h("span.muted", "Pick one to follow it")),
    h("div.chips", folded(columns.map(chip), MOST_COLUMNS)));
}
