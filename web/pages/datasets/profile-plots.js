// The history of a dataset's profiles: its rows, and the nulls, values and range of one column.

import { get } from "../../lib/api.js";
import { h, patch } from "../../lib/dom.js";
import { counted, number } from "../../lib/format.js";
import { LineChart } from "../../ui/line-chart.js";

const MOST_POINTS = 200;

export function isAboutProfile({ dataset, kind }, name) {
  return dataset === name && (kind === "dataset.profiled" || kind === "profile.failed");
}

/** Never 0% or 100% unless it is so. */
export function percent(share) {
  if (share > 0 && share < 0.001) return "<0.1%";
  if (share > 0.999 && share < 1) return ">99.9%";
  return share.toLocaleString("en", { style: "percent", maximumFractionDigits: 1 });
}

export function amount(value) {
  const size = Math.abs(value);
  if (size >= 1e15 || (size && size < 1e-4)) return value.toExponential(2);
  return value.toLocaleString("en", size < 1 ? { maximumSignificantDigits: 3 } : {});
}

/** `show` takes the latest profile, and the column of it to plot. */
export function profilePlots({ name, signal }) {
  const [rows, nulls, distinct, range] = Array.from({ length: 4 }, () => new LineChart(signal));
  const title = h("h3");
  const element = h("div.profile-plots", { hidden: true },
    title, [rows, nulls, distinct, range].map((chart) => chart.element));
  let wanted = "";

  async function show(latest, column) {
    const key = `${latest?.id} ${column?.name}`;
    if (!latest || key === wanted) return;
    wanted = key;
    const asked = { dataset: name, column: column?.name, limit: MOST_POINTS };
    const found = await get("profiles", asked, signal).catch(() => null);
    if (found && key === wanted) draw(comparable(found, latest), column);
    else if (key === wanted) wanted = "";
  }

  function draw(profiles, column) {
    const plot = (chart, names, format, valuesOf, heading = names[0]) => {
      const points = profiles
        .map((each) => ({ at: each.at, values: valuesOf(each.columns[0] ?? {}, each) }))
        .filter(({ values }) => values.every(Number.isFinite));
      chart.show({ title: heading, names, format, points });
    };
    const isTime = typeof column?.min === "string" && /^\d{4}-/.test(column.min);
    element.hidden = profiles.length < 2;
    patch(title, `Last ${counted(profiles.length, "profile")}`,
      column && [", with column ", h("span.name", column.name)]);
    plot(rows, ["Rows"], number, (_, profile) => [profile.rows]);
    plot(nulls, ["Nulls"], percent, (each, profile) => [each.nulls / profile.rows]);
    plot(distinct, ["Distinct"], number, (each) => [each.distinct]);
    plot(range, ["Min", "Max"], isTime ? dayOf : amount,
      ({ min, max }) => [min, max].map((end) => (isTime ? instant(end) : end)), "Range");
  }

  return { element, show };
}

/** Oldest first. Partitions are plotted together, but not with the whole. */
function comparable(profiles, latest) {
  return profiles.filter((each) => !each.error && !each.partition === !latest.partition).reverse();
}

/** A time without a zone is shown as it is written, whatever the browser's zone. */
function instant(text) {
  return Date.parse(/T[\d:.]+$/.test(text) ? `${text}Z` : text);
}

function dayOf(ms) {
  return new Date(ms).toISOString().slice(0, 10);
}
