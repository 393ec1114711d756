// The filters, and the buttons that move through time.

import { h, patch } from "../../lib/dom.js";
import { bareName } from "../../lib/format.js";
import { JOB_STATES, badge } from "../../lib/states.js";
import { commonFacets, filterBar } from "../../ui/filters.js";
import { icon, iconButton } from "../../ui/icons.js";
import { pickName } from "../../ui/picker.js";
import { runnerOf } from "./scope.js";

const TROUBLE = ["failed", "blocked"];
const PRESETS_S = {
  "1m": 60, "15m": 900, "1h": 3600, "6h": 21_600, "1d": 86_400, "7d": 604_800, "30d": 2_592_000,
};

/** `syncFilters` takes up the address, and `syncView` the view. */
export function toolbar(page, view, scope, actions) {
  const onChange = actions.refilter;
  const runners = () => [...Map.groupBy(scope.jobs, runnerOf)].map(([by, all]) => [by, all.length]);
  const facets = [
    ...commonFacets(() => scope.jobs, JOB_STATES),
    { name: "by", title: "Run by", options: runners },
  ];
  const filters = filterBar(page, { placeholder: "Filter jobs", facets, onChange });
  const runnerButton = [...filters.element.querySelectorAll(".facet")].at(-1);
  const related = relatedFilter(page, onChange);
  const controls = timeControls(view, actions);
  const failures = h("span");
  filters.element.lastChild.before(related.element, failures);

  function showTrouble() {
    page.setParams({ state: TROUBLE }, { push: true });
    filters.sync();
    onChange();
  }

  function syncScope() {
    runnerButton.hidden = !scope.hasExternal && !page.params.has("by");
    // Among many lanes, those that matter most are seldom in sight.
    const count = page.params.has("state") ? 0 : scope.jobs.filter((j) => j.counts?.failed).length;
    const about = { onclick: showTrouble, title: "Show only what has failed or is blocked" };
    patch(failures,
      count > 0 && h("button.button.quiet", about, badge("failed", `${count} failed`)));
  }

  return {
    element: h("div.toolbar", filters.element, controls.element),
    syncFilters: () => [filters, related].forEach((each) => each.sync()),
    syncView: controls.sync,
    syncScope,
  };
}

function relatedFilter(page, onChange) {
  const element = h("span.timeline-related");

  function set(related) {
    page.setParams({ related }, { push: true });
    onChange();
  }

  async function pick() {
    const picked = await pickName("Show the jobs upstream and downstream of a job or dataset");
    if (picked) set(`${picked.kind}:${picked.name}`);
  }

  function sync() {
    const name = bareName(page.params.get("related") ?? "");
    patch(element,
      h(name ? "button.button.facet.active" : "button.button.facet", { onclick: pick },
        name ? "Related to" : "Related", name && h("b", { title: name }, name), icon("down")),
      name && iconButton("close", "Show unrelated jobs too", () => set(null)));
  }

  return { element, sync };
}

function timeControls(view, { fit, toggleFollowing }) {
  const presets = Object.entries(PRESETS_S).map(([name, seconds]) =>
    h("button.button", { onclick: () => view.follow(1000 * seconds) }, name));
  const follow = h("button.button", { onclick: toggleFollowing }, icon("play"), "Follow now");
  const element = h("div.timeline-controls",
    h("div.segments", { role: "group", "aria-label": "Show the last" }, presets),
    h("span.timeline-zoom",
      iconButton("minus", "Zoom out", () => view.zoom(0.5), { class: "optional" }),
      iconButton("plus", "Zoom in", () => view.zoom(2), { class: "optional" }),
      iconButton("fit", "Fit", fit)),
    follow);

  function sync() {
    const { last } = view.params;
    Object.values(PRESETS_S).forEach((seconds, i) => press(presets[i], seconds === last));
    press(follow, view.isFollowing);
  }

  return { element, sync };
}

function press(button, isPressed) {
  if (button.ariaPressed !== String(isPressed)) button.ariaPressed = isPressed;
}
