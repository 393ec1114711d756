// A dataset's latest profile, a row for each column.

import { get, post } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { counted, number } from "../../lib/format.js";
import { mayOperate } from "../../lib/session.js";
import { liveCard } from "../../ui/blocks.js";
import { pager, table } from "../../ui/tables.js";
import { prose, since } from "../../ui/text.js";
import { amount, isAboutProfile, percent, profilePlots } from "./profile-plots.js";

const PAGE_ROWS = 15;

export function profileCard(subject) {
  const { page, name, signal } = subject;
  const { element, draw } = liveCard("Profile");
  const plots = profilePlots(subject);
  const state = { latest: null, isBusy: false, refusal: null, first: null };
  element.classList.add("profile");
  element.append(plots.element);

  function change(changes) {
    Object.assign(state, changes);
    if (!signal.aborted) show();
  }

  async function profileNow() {
    if (state.isBusy) return;
    change({ isBusy: true, refusal: null });
    const refusal = await post("profile", { dataset: name })
      .then(() => null, (error) => error.message);
    change({ isBusy: false, refusal });
  }

  function choose(column) {
    page.setParams({ plot: column.name });
    show();
  }

  function show() {
    const { can_read: canRead, profile, failure } = state.latest;
    const mayTake = canRead && mayOperate();
    const columns = profile?.columns ?? [];
    const at = Math.max(0, columns.findIndex((each) => each.name === page.params.get("plot")));
    const first = (state.first ??= at - (at % PAGE_ROWS)) < columns.length ? state.first : 0;
    const turn = (to) => to >= 0 && to < columns.length && (() => change({ first: to }));
    draw([
      profile && summary(profile),
      pager(
        ["Earlier columns", turn(first - PAGE_ROWS)],
        ["More columns", turn(first + PAGE_ROWS)]),
      mayTake && h("button.button", { onclick: profileNow, "aria-disabled": state.isBusy },
        state.isBusy ? "Profiling…" : "Profile now"),
    ],
    state.refusal && trouble(prose(state.refusal)),
    !state.refusal && failure &&
      trouble("The profile of ", since(failure.at), " failed: ", prose(failure.error)),
    profile?.notes.map((note) => h("p.profile-note", prose(note))),
    profile
      ? columnsTable(profile, columns.slice(first, first + PAGE_ROWS), columns[at], choose)
      : mayTake && !failure &&
        h("p.empty", "None yet. It counts rows, nulls and distinct values."));
    plots.show(profile, columns[at]);
  }

  subject.watch(async () => change({ latest: await get("profile", { dataset: name }, signal) }),
    { events: (event) => isAboutProfile(event, name) });
  return element;
}

function summary({ rows, partition, at }) {
  return h("span", counted(rows, "row"), partition && ` in ${partition}`, " · ", since(at));
}

function trouble(...content) {
  return h("p.profile-note.tone-failed", { role: "alert" }, content);
}

function columnsTable({ rows, columns }, shown, plotted, choose) {
  const has = (field) => columns.some((column) => column[field] != null);
  const chooser = (column) => [
    h("button.plotted.name", {
      "aria-pressed": column === plotted,
      title: `Plot the history of ${column.name}`,
      onclick: () => choose(column),
    }, column.name),
    h("span.column-type.optional", { title: column.type }, column.type.toLowerCase()),
  ];
  const hasSamples = columns.some((column) => column.samples.length);
  return h("div.scrolls", table([
    ["Column", chooser],
    ["Nulls", ({ nulls }) => nullShare(nulls, rows)],
    has("distinct") && ["Distinct", ({ distinct: n }) => n != null && number(n), ".amount"],
    has("min") && ["Range", rangeOf, ".numeric"],
    hasSamples && ["Samples", samplesOf, ".clips.optional"],
  ], shown));
}

function nullShare(nulls, rows) {
  const share = rows ? nulls / rows : 0;
  return h("span.null-share", { title: `${number(nulls)} of ${counted(rows, "row")}` },
    h("span.meter", nulls > 0 && h("span", { style: { width: `${100 * share}%` } })),
    h(nulls ? "span" : "span.muted", percent(share)));
}

function rangeOf({ min, max }) {
  const isLong = [min, max].every((end) => /^\d{4}-.{5}T/.test(end)) &&
    min.slice(0, 10) !== max.slice(0, 10);
  const end = (value) =>
    (typeof value === "number" ? amount(value) : value.slice(0, isLong ? 10 : 19));
  return min != null &&
    h("span", { title: `${min} to ${max}` }, end(min), h("span.muted", " – "), end(max));
}

function samplesOf({ samples }) {
  return h("span", { title: samples.join("\n") },
    samples.map((value) => h("bdi.chip", String(value) || '""')));
}
