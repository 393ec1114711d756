// What one version was made of: the runs above it, nearest first, and the sources that they read.

import { get } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { counted, number } from "../../lib/format.js";
import { href } from "../../lib/router.js";
import { liveCard } from "../../ui/blocks.js";
import { iconButton } from "../../ui/icons.js";
import { group, table } from "../../ui/tables.js";
import { prose, runLink } from "../../ui/text.js";

const MOST_ROWS = 100;

export function traceLink(name, version) {
  const title = `Trace version ${version}`;
  return h("a", { href: href("/dataset", { name, trace: version }), title }, version);
}

export function traceCard(subject) {
  const { page, name, signal } = subject;
  const version = page.params.get("trace");
  const { element, draw } = liveCard(`What made version ${version}`);
  const close = () => iconButton("close", "Close the trace", () => {
    page.setParams({ trace: null });
    draw(null);
  });
  if (!version) return null;
  get("lineage", { name, version }, signal).then(
    (traced) => draw(close(), contents(traced)),
    (error) => signal.aborted || draw(close(), h("p.empty", prose(error.message))));
  return element;
}

function contents({ nodes, edges }) {
  const runs = nodes.filter((node) => node.kind === "run");
  if (!runs.length) return h("p.empty", "A change from outside. No run wrote it.");
  const [into, outOf] = ["to", "from"].map((end) => Map.groupBy(edges, (edge) => edge[end]));
  const sources = nodes.filter((node) => node.kind === "version" && !into.has(node.name));
  const versions = (links, end) => ({ name }) => some(links.get(name) ?? [], 5,
    (edge) => h("div", versionLink(edge[end])));
  return [
    group(`From ${counted(sources.length, "source version")}`, some(sources, MOST_ROWS,
      ({ name, owner }) =>
        h("div.line", h("span.grow", versionLink(name)), h("span.muted", owner)))),
    h("div.scrolls.trace", table([
      ["Run", ({ name }) => runOf(name)],
      ["Read", versions(into, "from")],
      ["Wrote", versions(outOf, "to")],
    ], runs.slice(0, MOST_ROWS))),
    runs.length > MOST_ROWS && h("p.empty", `And ${counted(runs.length - MOST_ROWS, "more run")}.`),
  ];
}

function some(items, most, show) {
  const rest = items.length > most && h("div.muted", `and ${number(items.length - most)} more`);
  return [...items.slice(0, most).map(show), rest].filter(Boolean);
}

function runOf(text) {
  const [, id, task] = text.match(/^run (\d+) of (.*)$/s) ?? [];
  if (!id) return h("span.muted", text); // it has been pruned
  return [runLink(id), " ", h("span.name", task)];
}

/** Only a name with keys has a partition after it. */
function versionLink(text) {
  const [, label, trace] = text.match(/^(.*) version (\d+)$/s);
  const [, name = label, partition] = label.match(/^(.*?\{.*\}.*?)\[(.*)\]$/s) ?? [];
  return h("a.name", { href: href("/dataset", { name, trace }) },
    name, partition && h("span.partition", partition), h("span.partition", `v${trace}`));
}
