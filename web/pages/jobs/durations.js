// How long a job's runs took, or how much they read and wrote.

import { get } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { counted, moment, number } from "../../lib/format.js";
import { median } from "../../lib/maths.js";
import { href } from "../../lib/router.js";
import { badge, glyph } from "../../lib/states.js";
import { BarChart } from "../../ui/bar-chart.js";
import { facts, liveCard } from "../../ui/blocks.js";
import { FIGURE_TITLES, unitOf } from "../../ui/figures.js";
import { isRunOf } from "./runs.js";

const LENGTHS = [30, 100, 500];
const USUAL_LENGTH = 100;
const TITLES = new Map([...FIGURE_TITLES, ["waited_s", "Waited"]]);

/** `of` gives NaN for a run that did not report it. The first is the duration. */
const MEASURES = [...TITLES].map(([name, title]) => {
  const { unit, scale, format } = unitOf(name);
  return { name, title, unit, format, of: (run) => scale * (run[name] ?? run.figures[name]) };
});

export function durationsCard(subject) {
  const { page, name, signal } = subject;
  const { element, draw } = liveCard("Runs over time");
  const chart = new BarChart(signal);
  const length = () =>
    LENGTHS.find((each) => String(each) === page.params.get("last")) ?? USUAL_LENGTH;
  let runs = [];
  element.append(chart.element);

  function show() {
    const offered = MEASURES.filter((each) => runs.some((run) => Number.isFinite(each.of(run))));
    const measure = offered.find((each) => each.name === page.params.get("measure")) ?? MEASURES[0];
    const measured = runs.filter((run) => Number.isFinite(measure.of(run)));
    const typical = median(measured.filter((run) => run.state === "succeeded").map(measure.of));
    const { format } = measure;
    // One that is still running is not among them.
    const isLong = runs.length >= LENGTHS[0] - 1;
    draw(
      [measureMenu(offered, measure, (chosen) => choose(page, { measure: chosen }, show)),
        isLong && lengthButtons(length(), (last) => choose(page, { last }, refresh))],
      runs.length > 0 && summary(runs, typical != null && format(typical)));
    chart.show({
      label: `${measure.title} of the last ${counted(measured.length, "run")}`,
      bars: measured.map((run) => barOf(run, measure)),
      unit: measure.unit, format, typical,
    });
  }

  const refresh = subject.watch(async () => {
    const found = await get("job/durations", { name, limit: length() }, signal);
    runs = found.filter((run) => run.duration_s != null).reverse();
    show();
  }, { events: (event) => isRunOf(name)(event) && event.kind !== "run.started" });
  return element;
}

function choose(page, params, then) {
  page.setParams(params);
  then();
}

function measureMenu(offered, chosen, onChoose) {
  const onchange = (event) => onChoose(event.target.value);
  return h("select.button", { "aria-label": "Measure", onchange },
    offered.map(({ name, title }) =>
      h("option", { value: name, "data-key": name, selected: name === chosen.name }, title)));
}

function lengthButtons(chosen, onChoose) {
  return h("div.segments", { role: "group", "aria-label": "How many runs" }, LENGTHS.map((each) =>
    h("button.button", { "aria-pressed": each === chosen, onclick: () => onChoose(each) }, each)));
}

function summary(runs, typical) {
  const failures = runs.filter((run) => run.state !== "succeeded").length;
  return h("div.row.legend.above-chart",
    h("span", `Last ${counted(runs.length, "run")}`),
    typical && h("span", h("span.median-key"), "Median of successes", h("b", typical)),
    failures > 0 && h("span", glyph("failed"), `${number(failures)} did not succeed`));
}

function barOf(run, measure) {
  return {
    at: run.started_at,
    value: measure.of(run),
    state: run.state !== "succeeded" && run.state,
    href: href("/run", { id: run.id }),
    details: () => [
      h("p.tip-title", badge(run.state, `Run ${run.id} ${run.state}`)),
      facts([
        ["Partition", run.partition],
        ["Started", moment(run.started_at)],
        ["Attempt", run.attempt > 1 && run.attempt],
        ...MEASURES.map(({ title, format, of }) =>
          [title, Number.isFinite(of(run)) && format(of(run))]),
      ]),
    ],
  };
}
