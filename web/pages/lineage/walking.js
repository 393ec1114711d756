// Going from node to node with the arrow keys.

import { least } from "../../lib/maths.js";

/** More than any coordinate, for sorting by one axis and then by the other. */
const FAR = 1e7;

export class Walker {
  /** The last step along an edge: where from, and to which side. */
  #trail = null;

  /** The neighbour "up" or "down" stream: the one just left, or else the one most level. */
  along(node, side) {
    const cameFrom = node[side].find((other) => other.key === this.#trail?.key);
    const next = cameFrom ?? least(node[side], (other) => Math.abs(other.home.y - node.home.y));
    if (next) this.#trail = { key: node.key, side };
    return next;
  }

  /** Higher (-1) or lower (1): where the last step could also have led, or else in the column. */
  across(node, way, graph) {
    const fork = graph.byKey.get(this.#trail?.key)?.[this.#trail.side] ?? [];
    const rank = ({ home }) => home.y + home.x / FAR;
    const order = (other) => way * (rank(other) - rank(node));
    const nearest = (nodes) => least(nodes.filter((other) => order(other) > 0), order);
    const sibling = fork.includes(node) ? nearest(fork) : undefined;
    return sibling ?? nearest(graph.nodes.filter((other) => other.home.x === node.home.x));
  }
}

/** Where a walk begins: at what the view is about, at a failure, or else at the top left. */
export function entryOf(graph) {
  const failed = graph.nodes.find((node) => node.state === "failed");
  return graph.centre ?? failed ?? least(graph.nodes, ({ home }) => home.x * FAR + home.y);
}
