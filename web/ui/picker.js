// Choosing a job or dataset by typing a part of its name.

import { getAll } from "../lib/api.js";
import { h, patch } from "../lib/dom.js";
import { wordsIn } from "../lib/format.js";
import { live } from "../lib/live.js";
import { glyph } from "../lib/states.js";
import { showBare } from "./dialog.js";
import { icon } from "./icons.js";

const MOST_SHOWN = 40;

/** Resolves to `{kind, name}`, or to nothing. */
export function pickName(prompt) {
  if (document.querySelector("dialog.picker")) return Promise.resolve();
  let known = [...live.jobs.values()].map((job) => ({ ...job, kind: "job" }));
  let [found, active, picked] = [[], 0, undefined];
  const list = h("div.items", { id: "picks", role: "listbox", "aria-label": "Matches" });
  const field = h("input", {
    placeholder: prompt,
    role: "combobox",
    "aria-label": prompt,
    "aria-controls": "picks",
    "aria-expanded": true,
    oninput: search,
    onkeydown: (event) => {
      const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
      if (step) show((active + step + found.length) % found.length);
      else if (event.key === "Enter" && found[active]) pick(found[active]);
      else return;
      event.preventDefault();
    },
  });
  const dialog =
    showBare("dialog.dialog.picker", prompt, h("label.ask", icon("search"), field), list);

  function search() {
    found = best(known, field.value);
    show(0);
  }

  function show(position) {
    active = position;
    const rows = found.map((item, i) => row(item, i, i === active, () => pick(item)));
    patch(list, rows.length ? rows : h("p.item.muted", "Nothing has such a name."));
    field.setAttribute("aria-activedescendant", `pick-${active}`);
    list.children[active]?.scrollIntoView({ block: "nearest" });
  }

  function pick(item) {
    picked = item;
    dialog.close();
  }

  search();
  Promise.all([getAll("jobs/imported"), getAll("datasets")]).then(([jobs, datasets]) => {
    known = known.concat(
      jobs.map((job) => ({ ...job, state: "imported" })),
      datasets.map((dataset) => ({ ...dataset, kind: "dataset" })));
    search();
  }, () => {});
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(picked)));
}

/** Those with every word in their name. Whole names come first, then starts of a part. */
function best(items, text) {
  const words = wordsIn(text);
  if (!words.length) return items.slice(0, MOST_SHOWN);
  const rank = (name) =>
    (name === words.join(" ") ? 0 : `/${name}`.includes(`/${words[0]}`) ? 1000 : 2000) +
    name.length;
  return items
    .map((item) => [item, item.name.toLowerCase()])
    .filter(([, name]) => words.every((word) => name.includes(word)))
    .sort(([, a], [, b]) => rank(a) - rank(b))
    .slice(0, MOST_SHOWN)
    .map(([item]) => item);
}

function row(item, position, isActive, onclick) {
  return h("div.item",
    { id: `pick-${position}`, role: "option", "aria-selected": isActive, onclick },
    item.kind === "job" ? glyph(item.state) : icon("dataset"),
    h("span.grow.name", item.name),
    h("span.muted", item.owner),
    h("span.chip", item.kind),
  );
}
