// How a run differs from the last success, or from the run that the address names.

import { h } from "../../lib/dom.js";
import { label, number, size } from "../../lib/format.js";
import { card } from "../../ui/blocks.js";
import { difference } from "../../ui/difference.js";
import { datasetLink, prose, runLink, since } from "../../ui/text.js";
import { figureTable } from "./figures.js";

const MOST_LISTED = 20;

export function comparisonCard(shown) {
  const { run, comparison, last_success } = shown;
  const other = comparison?.runs?.[0];
  if (!other) {
    const reason = comparison?.error.message ?? "There is no earlier success to compare with.";
    const remark = h("p.run-remark.muted", prose(reason));
    return card("Figures", chooser(shown), figureTable(run), remark);
  }
  const title = `Compared with ${other.id === last_success ? "the last success" : "another run"}`;
  const isSameTask = other.job === run.job && other.partition === run.partition;
  return card(title, chooser(shown),
    h("p.run-remark.muted",
      runLink(other.id),
      !isSameTask && [" of ", h("span.name", label(other.job, other.partition))],
      other.ended_at ? [` ${other.state} `, since(other.ended_at)] : " is running"),
    run.ended_at && figureTable(run, other),
    differences(comparison, run),
  );
}

function chooser({ page, refresh }) {
  const choose = (event) => {
    page.setParams({ compare: event.target.value.replace("#", "").trim() });
    refresh();
  };
  return h("label.field.run-chooser", "#", h("input", {
    value: page.params.get("compare"),
    placeholder: "Other run",
    inputmode: "numeric",
    "aria-label": "Compare with the run of this number",
    onchange: choose,
  }));
}

function differences({ definition, code, inputs, outputs }, run) {
  const parts = [
    ["Definition", definition.map((each) => h("div", h("b", each.field), difference(each)))],
    ["Code", code.map((script) => h("div", h("code", script), " differs"))],
    ["Inputs", inputs.map(versionChange)],
    // A run that has not succeeded has made no versions, which says nothing about its data.
    ...(run.state === "succeeded" ? [["Outputs", outputs.map(versionChange)]] : []),
  ];
  return h("dl.facts.run-differences", parts.map(([title, items]) =>
    [h("dt", title), h("dd", items.length ? limited(items) : h("span.muted", "the same"))]));
}

function versionChange({ before, after, files }) {
  const { dataset, partition } = after ?? before;
  const both = (read) => [...new Set([before, after].map(read))].join(" → ");
  const sizeOf = ({ size_bytes }) => (size_bytes === null ? "" : size(size_bytes));
  const details = before && after
    ? [`version ${both((each) => each.version)}`, both(sizeOf)]
    : [after ? "only in this run" : "only in the other run"];
  return h("div",
    datasetLink(dataset, partition),
    h("div.run-details", details.filter(Boolean).map((detail) => h("span", detail))),
    limited(Object.entries(files).map(([path, what]) =>
      h("div.run-file", h(`span.${what}`, what), h("span.name", path)))),
  );
}

function limited(items) {
  const rest = items.length - MOST_LISTED;
  return [items.slice(0, MOST_LISTED), rest > 0 && h("div.muted", `and ${number(rest)} more`)];
}
