// What a job reads and writes, each with its state.

import { get } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { hintsAt } from "../../lib/news.js";
import { glyph } from "../../lib/states.js";
import { liveCard } from "../../ui/blocks.js";
import { icon } from "../../ui/icons.js";
import { group } from "../../ui/tables.js";
import { datasetLink, since } from "../../ui/text.js";

/** The states of more would not fit an address. */
const MOST_ASKED = 40;

export function dataCard(subject) {
  const { element, draw } = liveCard("Data");
  const declared = ({ inputs, uses, outputs }) => [...outputs, ...inputs, ...uses];
  let known = new Map();
  let asked = String(declared(subject.value));

  function line(name) {
    const dataset = known.get(withoutOffsets(name));
    return h("div.line",
      dataset ? glyph(dataset.state) : icon("dataset"),
      h("span.grow", datasetLink(name)),
      dataset?.changed_at && h("span.muted.numeric", since(dataset.changed_at)));
  }

  function show() {
    const { inputs, uses, outputs } = subject.value;
    draw(null,
      group("Inputs", inputs.map(line)),
      group("Uses", uses.map(line)),
      group("Outputs", outputs.map(line)),
      !declared(subject.value).length && h("p.empty", "It declares no inputs or outputs."));
  }

  const refresh = subject.watch(async () => {
    const name = declared(subject.value).slice(0, MOST_ASKED).map(withoutOffsets);
    const found = name.length ? await get("datasets", { name }, subject.signal) : [];
    known = new Map(found.map((dataset) => [dataset.name, dataset]));
    show();
  }, {
    events: (event) => known.has(event.dataset),
    jobs: (job) =>
      job.name === subject.name && [...known.values()].some((each) => hintsAt(job, each)),
  });
  subject.follow((job) => {
    show();
    if (asked !== String(declared(job))) refresh();
    asked = String(declared(job));
  });
  return element;
}

/** `{date-6..date}` reads partitions of the dataset that is listed with `{date}`. */
function withoutOffsets(name) {
  const timeKey = /\{(hour|date|week|month)(?:[+-]\d+)?(?:\.\.\1(?:[+-]\d+)?)?(?=[:}])/g;
  return name.replace(timeKey, "{$1");
}
