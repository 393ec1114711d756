// Filters that live in the page's address.

import { h, patch } from "../lib/dom.js";
import { number, wordsIn } from "../lib/format.js";
import { live } from "../lib/live.js";
import { JOB_STATES, badge } from "../lib/states.js";
import { icon } from "./icons.js";
import { menu } from "./menu.js";

/**
 * A text field for `q`, and a menu for each facet: `{name, title, options, render}`, where
 * `options()` gives `[value, count]` pairs. `sync` takes up an address that has changed.
 */
export function filterBar(page, { placeholder, facets, onChange }) {
  const set = (changes) => {
    page.setParams(changes);
    sync();
    onChange();
  };
  const field = placeholder && h("input", {
    type: "search",
    placeholder,
    "aria-label": placeholder,
    "data-filter": true,
    oninput: () => set({ q: field.value }),
  });
  const buttons = facets.map(() => h("button.button.facet"));
  const names = ["q", ...facets.map(({ name }) => name)];
  const none = Object.fromEntries(names.map((name) => [name, null]));
  const clear = h("button.button.quiet", { onclick: () => set(none) }, "Clear");

  function sync() {
    if (field) field.value = page.params.get("q") ?? "";
    facets.forEach(({ name, title }, i) => {
      const chosen = page.params.getAll(name);
      const summary = chosen.length > 1 ? `${chosen.length} chosen` : chosen[0];
      buttons[i].classList.toggle("active", chosen.length > 0);
      patch(buttons[i], title, summary && h("b", summary), icon("down"));
    });
    clear.hidden = !names.some((name) => page.params.has(name));
  }

  sync();
  const menus = facets.map((facet, i) => menu(buttons[i], () => choices(page, facet, set)));
  const search = field && h("label.field", icon("search"), field);
  return { element: h("div.filters", search, menus, clear), sync };
}

/** The facets of a list whose `items()` have an owner, tags and a state. */
export function commonFacets(items, states) {
  const tally = (valuesOf) => {
    const counts = new Map();
    for (const value of [...items()].flatMap(valuesOf)) {
      counts.set(value, (counts.get(value) ?? 0) + 1);
    }
    return counts;
  };
  const sorted = (valuesOf) => [...tally(valuesOf)].sort(([a], [b]) => a.localeCompare(b));
  const byState = () => {
    const counts = tally(statesOf);
    return states.map((state) => [state, counts.get(state) ?? 0]);
  };
  return [
    { name: "owner", title: "Owner", options: () => sorted((item) => item.owner ?? []) },
    { name: "tag", title: "Tag", options: () => sorted((item) => item.tags) },
    { name: "state", title: "State", options: byState, render: badge },
  ];
}

export function jobFacets() {
  return commonFacets(() => live.jobs.values(), JOB_STATES);
}

/** A test of such an item: every word is in its name, and it has one chosen value of each facet. */
export function matcher(params) {
  const words = wordsIn(params.get("q") ?? "");
  const [owners, tags, states] = ["owner", "tag", "state"].map((name) => params.getAll(name));
  const meets = (chosen, values) => !chosen.length || values.some((each) => chosen.includes(each));
  return (item) =>
    words.every((word) => item.name.toLowerCase().includes(word)) &&
    meets(owners, [item.owner]) &&
    meets(tags, item.tags) &&
    meets(states, statesOf(item));
}

/** A partitioned job is in each state that one of its partitions is in. */
function statesOf(item) {
  return [...new Set([item.state, ...Object.keys(item.counts ?? {})])];
}

function choices(page, { name, title, options, render = (value) => value }, set) {
  const toggle = (value, isOn) => {
    const others = page.params.getAll(name).filter((each) => each !== value);
    set({ [name]: isOn ? [...others, value] : others });
  };
  const rows = options().map(([value, count]) =>
    h("label.item",
      h("input", {
        type: "checkbox",
        checked: page.params.getAll(name).includes(value),
        onchange: (event) => toggle(value, event.target.checked),
      }),
      h("span.grow", render(value)),
      count != null && h("span.muted.numeric", number(count)),
    ));
  return rows.length ? rows : h("p.item.muted", `No ${title.toLowerCase()}s yet.`);
}
