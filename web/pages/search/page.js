// All that a search finds, with filters and their counts.

import { get, getPage, query } from "../../lib/api.js";
import { h, patch } from "../../lib/dom.js";
import { counted } from "../../lib/format.js";
import { watch } from "../../lib/live.js";
import { notice, refusal } from "../../ui/blocks.js";
import { LONGEST_QUERY, hitContent, hrefOf } from "../../ui/hits.js";
import { icon } from "../../ui/icons.js";
import { FACETS, facetLists } from "./facets.js";

const PAGE_SIZE = 50;
const MOST_SHOWN = 1000;
const NEWS = /^(job|dataset\.(set|gone)|connection|lineage|schema|owner|namespace|term)/;

export default function (page) {
  let limit = PAGE_SIZE;
  const [sidebar, results] = [h("aside.facets", { "aria-label": "Filters" }), h("div.results")];
  const field = searchField((q) => set({ q }));
  const asked = () => ({
    q: page.params.get("q"),
    ...Object.fromEntries(FACETS.map(({ name }) => [name, page.params.getAll(name)])),
  });

  function set(changes, how) {
    page.setParams(changes, how);
    limit = PAGE_SIZE;
    refresh();
  }

  function showMore() {
    limit = Math.min(MOST_SHOWN, limit + 2 * PAGE_SIZE);
    refresh();
  }

  async function load() {
    const params = asked();
    const [{ items, cursor }, counts] = await Promise.all([
      getPage("search", { ...params, limit }, page.signal),
      get("search/counts", params, page.signal),
    ]);
    if (query(params) !== query(asked())) return;
    page.setTitle(params.q ? `${params.q} · Search` : "Search");
    patch(sidebar, facetLists(params, counts.facets, (changes) => set(changes, { push: true })));
    patch(results, summary(params, counts.total, items, set), list(items),
      cursor && limit < MOST_SHOWN && h("button.button", { onclick: showMore }, "Show more"));
  }

  const refresh = watch(page.signal, load, {
    events: ({ kind }) => NEWS.test(kind),
    onError: (error) => patch(results, refusal(error)),
  });
  page.onParams = () => {
    field.value = page.params.get("q") ?? "";
    refresh();
  };
  page.shortcuts = [[["↑", "↓"], "Move through the results"]];
  page.root.append(h("h1.spoken", "Search"), h("div.search-page", { onkeydown: walk },
    h("label.field", icon("search"), field), sidebar, results));
  field.value = page.params.get("q") ?? "";
  if (!page.params.size) field.focus();
}

function searchField(onChange) {
  return h("input", {
    type: "search",
    placeholder: "Search datasets, columns, jobs, owners and terms",
    maxlength: LONGEST_QUERY,
    spellcheck: "false",
    "aria-label": "Search",
    "data-filter": true,
    oninput: (event) => onChange(event.target.value),
  });
}

function summary(params, total, hits, set) {
  const isFiltered = FACETS.some(({ name }) => params[name].length);
  const none = Object.fromEntries(FACETS.map(({ name }) => [name, null]));
  const clear = isFiltered &&
    h("button.button.quiet", { onclick: () => set(none, { push: true }) }, "Clear filters");
  const how =
    hits[0]?.fuzzy ? " with a similar word" : !params.q && total > 1 && ", most used first";
  return h("div.summary", h("span", { role: "status" }, counted(total, "result"), how), clear);
}

function list(hits) {
  if (!hits.length) return notice("Nothing matches", "Try fewer words, or fewer filters.");
  return h("ol.card", { "aria-label": "Results" }, hits.map((hit) =>
    h("li", { "data-key": `${hit.kind} ${hit.name}` },
      h("a.hit", { href: hrefOf(hit) }, hitContent(hit, { isFull: true })))));
}

function walk(event) {
  const step = !event.isComposing && { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const stops = [...event.currentTarget.querySelectorAll("[type=search], a.hit")];
  if (!step || !stops.includes(event.target)) return;
  event.preventDefault();
  stops[stops.indexOf(event.target) + step]?.focus();
}
