// What a check has found, as the dataset page, the run page and the timeline show it.

import { get } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { number } from "../lib/format.js";
import { badge, glyph } from "../lib/states.js";
import { datasetLink, prose } from "./text.js";

const ORDER = ["failed", "broken", "warned", "passed"];
const WORDS = { broken: "could not run" };
const MOST_OF_RUN = 1000;

/** One of `ORDER`. Only a check of severity error is ever "failed" or "broken". */
export function stateOf({ outcome, severity }) {
  if (outcome === "passed") return outcome;
  if (severity !== "error") return "warned";
  return outcome === "error" ? "broken" : "failed";
}

export function outcomeBadge(result) {
  return badge(stateOf(result), result.outcome === "error" ? WORDS.broken : result.outcome);
}

/** For sorting, the worst first. What has not run comes last. */
export function rank(result) {
  return result ? ORDER.indexOf(stateOf(result)) : ORDER.length;
}

/** How many there are in each state. */
export function tally(results) {
  const byState = Map.groupBy(results, stateOf);
  return ORDER.filter((state) => byState.has(state)).map((state) =>
    badge(state, `${number(byState.get(state).length)} ${WORDS[state] ?? state}`));
}

/** The worst first. */
export async function resultsOfRun(run, signal) {
  const results = await get("checks/results", { run, limit: MOST_OF_RUN }, signal);
  return results.sort((a, b) => rank(a) - rank(b) || a.id - b.id);
}

/** Its name and severity, for a check or a result. */
export function checkName({ name, rule, severity }) {
  return [
    h(name === rule ? "code.check-name" : "span.check-name.name", name),
    severity !== "error" && h("span.chip", { title: "Its severity" }, severity),
  ];
}

/** The samples, and what the database or the command said. A viewer is sent neither. */
export function evidence({ samples, detail }) {
  const cell = (value) => h("td", value ?? h("i.muted", "null"));
  return [
    detail && h("pre.check-detail", detail),
    samples && h("div.check-samples", { tabindex: 0, role: "group", "aria-label": "Violations" },
      h("table.table",
        h("thead", h("tr", samples.columns.map((name) => h("th", { scope: "col" }, name)))),
        h("tbody", samples.rows.map((row) => h("tr", row.map(cell)))))),
  ];
}

export function acceptance({ accepted_by: person }) {
  return person && h("span.chip", `accepted by ${person}`);
}

export function resultLine(result, { withEvidence = true } = {}) {
  return h("div.check-line", { "data-key": result.id },
    glyph(stateOf(result)),
    h("div.check-body",
      h("div.check-title", checkName(result), acceptance(result),
        h("span.muted", "on ", datasetLink(result.dataset, result.partition))),
      h("p.muted", prose(result.summary)),
      withEvidence && result.outcome !== "passed" && evidence(result)));
}
