// Nodes in words, for tooltips, the panel and screen readers.

import { counted, number } from "../../lib/format.js";

export const SIDES = { up: "upstream", down: "downstream" };

/** Short enough for a list: a table goes without its connection. */
export function labelOf({ name }) {
  return name.replace(/^db:\/\/[^/]+\//, "");
}

export function sizeOf({ columns, jobs, datasets }) {
  const sizes = Object.entries({ column: columns, job: jobs, dataset: datasets });
  const there = sizes.filter(([, count]) => count);
  return there.map(([noun, count]) => counted(count, noun)).join(", ") || "nothing";
}

export function stateWords(node) {
  if (node.state === "gone") return "gone from its database";
  if (node.state === "imported") return `imported: ${node.imported}`;
  if (node.imported && !node.of) return `${node.word} (imported: ${node.imported})`;
  if (node.kind !== "dataset") return node.word;
  const version = node.number ? `version ${number(node.number)}` : "no version yet";
  if (node.state === "late") return `late, ${version}`;
  return node.number && node.state === "missing" ? "deleted" : version;
}

export function spoken(node) {
  const neighbours = Object.entries(SIDES).map(([side, word]) => {
    const hidden = node.hidden[side];
    return `${node[side].length + hidden} ${word}${hidden ? `, ${hidden} not shown` : ""}`;
  });
  const owner = node.owner ? `, owned by ${node.owner}` : "";
  const what = `${node.kind} ${node.name}${node.of ? "" : `, ${stateWords(node)}`}${owner}`;
  return `${what}. Neighbours: ${neighbours.join("; ")}.`;
}
