// The controls above and on the graph: what it is drawn around, its legend, and zooming.

import { h } from "../../lib/dom.js";
import { bareName, number } from "../../lib/format.js";
import { JOB_STATES, badge } from "../../lib/states.js";
import { icon, iconButton } from "../../ui/icons.js";
import { DEEPEST } from "./steering.js";
import { sizeOf } from "./words.js";

export function scopeControls(steering, graph) {
  const { name, column, depth } = steering;
  const centre = column ? { kind: "dataset" } : graph?.centre;
  const shown = centre?.name ?? (name && bareName(name));
  const deepen = (by) => () => steering.setDepth(depth + by);
  const [whole, choose] = [() => steering.centreOn(null), () => steering.choose()];
  return [
    h("div.segments",
      h("button.button", { "aria-pressed": !name, onclick: whole }, "Whole graph"),
      h("button.button.around",
        { "aria-pressed": Boolean(name), title: "Choose a job or dataset", onclick: choose },
        name ? [icon(centre?.kind ?? "lineage"), h("span.name", shown)] : "Neighbourhood",
        icon("down"))),
    column && h("button.button.around.followed",
      { title: "Back to the whole dataset", onclick: () => steering.centreOn(name) },
      icon("column"), h("span.name", graph?.centre?.column ?? column), icon("close")),
    name && !column && h("div.depth", { role: "group", "aria-label": "Depth" },
      iconButton("minus", "Less depth", deepen(-1), { "aria-disabled": depth <= 0 }),
      h("span.numeric", { title: "How many jobs away" }, h("span.muted", "Depth "), depth),
      iconButton("plus", "More depth", deepen(1), { "aria-disabled": depth >= DEEPEST })),
  ];
}

/** How many nodes there are, and how many jobs are in each state that is worth a look. */
export function census(graph, matches, onFind) {
  const { job: jobs = [], dataset: datasets = [], column: columns = [] } =
    Object.groupBy(graph.nodes, (node) => node.kind);
  const size = sizeOf({ columns: columns.length, jobs: jobs.length, datasets: datasets.length });
  const isNotable = ({ state }) => state !== "ok" && state !== "imported";
  const notable = Map.groupBy(jobs.filter(isNotable), (job) => job.word);
  const imported = graph.nodes.filter((node) => node.imported && !node.of);
  const urgency = ([job]) => JOB_STATES.indexOf(job.state);
  const groups = [...notable.values()].sort((a, b) => urgency(a) - urgency(b));
  const find = (nodes, title, content) =>
    h("button.button.quiet", { title, onclick: () => onFind(nodes) }, content);
  return [
    h("span.muted.size", size),
    groups.map((alike) => {
      const [{ state, word }] = alike;
      return find(alike, "Go to the next", badge(state, `${number(alike.length)} ${word}`));
    }),
    imported.length > 0 &&
      find(imported, "Go to the next", badge("imported", `${number(imported.length)} imported`)),
    matches && (matches.size
      ? find([...matches], "Go to the next match", h("b.found", `${number(matches.size)} found`))
      : h("b.size", "Nothing shown here matches the filters")),
  ];
}

export function zoomControls(stage) {
  return h("div.zoom",
    iconButton("plus", "Zoom in", () => stage.zoomIn()),
    iconButton("minus", "Zoom out", () => stage.zoomOut()),
    iconButton("fit", "Fit the graph", () => stage.fit()));
}
