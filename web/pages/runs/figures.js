// A run's figures in readable units, and their change from another run's.

import { h } from "../../lib/dom.js";
import { number } from "../../lib/format.js";
import { FIGURE_TITLES, unitOf } from "../../ui/figures.js";

/** A change by this factor, up or down, stands out. */
const NOTABLE = 2;

export function figureTable(run, other) {
  const [own, others] = [run, other].map((each) => new Map(Object.entries(each?.figures ?? {})));
  const keys = [...new Set([...FIGURE_TITLES.keys(), ...own.keys(), ...others.keys()])]
    .filter((key) => own.has(key) || others.has(key));
  const row = (key) => h("tr",
    h("th", { scope: "row" }, FIGURE_TITLES.get(key) ?? key),
    other && h("td.amount.muted", readable(key, others.get(key))),
    h("td.amount", readable(key, own.get(key))),
    other && h("td.amount", change(others.get(key), own.get(key))),
  );
  const titles = other && [`#${other.id}`, "This run", "Change"];
  return keys.length > 0 && h("table.table.run-figures",
    other && h("thead", h("tr", h("td"), titles.map((title) => h("th.amount", title)))),
    h("tbody", keys.map(row)),
  );
}

function readable(key, value) {
  if (typeof value !== "number") return value ?? "–";
  const { unit, scale, format } = unitOf(key);
  if (value >= 0 && unit !== "count") return format(scale * value);
  return Math.abs(value) < 1 ? String(Number(value.toPrecision(3))) : number(value);
}

function change(before, after) {
  if (before === undefined || after === undefined) return "";
  if (before === after) return h("span.muted", "same");
  if (typeof before !== "number" || typeof after !== "number") return "differs";
  const arrow = after > before ? "↑" : "↓";
  const factor = after / before;
  if (before <= 0 || after < 0) return arrow;
  const percent = Math.abs(100 * (factor - 1));
  if (percent < 1) return h("span.muted", `${arrow} <1%`);
  const amount = factor >= 10 ? `${number(Math.round(factor))}×` : `${Math.round(percent)}%`;
  const isNotable = factor >= NOTABLE || factor <= 1 / NOTABLE;
  return h(isNotable ? "b.run-notable" : "span", `${arrow} ${amount}`);
}
