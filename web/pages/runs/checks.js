// The checks on what a run wrote.

import { h } from "../../lib/dom.js";
import { card } from "../../ui/blocks.js";
import { resultLine, tally } from "../../ui/checks.js";
import { folded } from "../../ui/tables.js";

const LEAST_SHOWN = 3;

export function checksCard({ checks }) {
  const shown = Math.max(checks.filter((each) => each.outcome !== "passed").length, LEAST_SHOWN);
  return checks.length > 0 && card("Checks", tally(checks),
    h("div.checks", folded(checks.map((result) => resultLine(result)), shown)));
}
