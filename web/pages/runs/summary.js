// A run's heading, its facts, and the versions that it read and wrote.

import { h } from "../../lib/dom.js";
import { duration, label, moment, number, size, took } from "../../lib/format.js";
import { href } from "../../lib/router.js";
import { badge, glyph } from "../../lib/states.js";
import { runActions } from "../../ui/actions.js";
import { card, facts } from "../../ui/blocks.js";
import { icon } from "../../ui/icons.js";
import { datasetLink, jobLink, prose, runLink, since, viewLinks } from "../../ui/text.js";

const MOST_VERSIONS = 100;
const MOST_RELATIVES = 8;
const MIXED = "Its inputs may stem from different versions of one source.";

export function heading({ run, previous, next }) {
  const lineage = { name: `job:${run.job}`, at: run.ended_at ?? run.started_at };
  return h("div.heading",
    h("h1", jobLink(run.job, run.partition), " ", h("span.run-number", `#${run.id}`)),
    badge(run.state),
    run.mixed && h("span.chip.tone-outdated", { title: MIXED }, "mixed"),
    h("div.row",
      h("span.run-steps", step("left", "Previous run", previous), step("right", "Next run", next)),
      viewLinks({ run: run.id }, lineage),
      runActions(run),
    ),
  );
}

export function summaryCard({ run, runs, attempts, causes, effects }) {
  const waitedMs = Date.parse(run.started_at) - Date.parse(run.queued_at);
  const exitCode = run.exit_code !== null && aside(`exit code ${run.exit_code}`);
  const makers = [...new Set(causes.map((cause) => cause.run))];
  return h("section.card", { "aria-label": "Summary" },
    run.error && run.state !== "cancelled" && h("p.run-error", run.error),
    facts([
      ["Cause", prose(run.cause)],
      ["Follows", runList(makers, runs)],
      ["Led to", runList(effects, runs)],
      ["Queued", [time(run.queued_at), waitedMs >= 1 && aside(`waited ${duration(waitedMs)}`)]],
      ["Started", [time(run.started_at), aside(since(run.started_at))]],
      ["Ended", run.ended_at && [time(run.ended_at), exitCode]],
      [run.ended_at ? "Took" : "So far", h("span.run-took.numeric", took(run))],
      ["Worker", run.worker && h("a.name", { href: "/workers" }, run.worker)],
      ["Attempt", attempts.length > 1 ? attemptLinks(run, attempts, runs) : run.attempt],
    ]),
  );
}

export function versionCards({ run, runs, causes }) {
  const isCause = ({ dataset, version }) =>
    causes.some((cause) => cause.dataset === dataset && cause.version === version);
  const read = (version) => versionRow(version, maker(version, runs), isCause(version) && "new");
  const written = (version) => version.run === run.id
    ? versionRow(version)
    : versionRow(version, maker(version, runs), "unchanged");
  return [versionCard("Read", run.inputs, read), versionCard("Wrote", run.outputs, written)];
}

function step(iconName, title, id) {
  const named = { title, "aria-label": title };
  return id
    ? h("a.button.quiet.square", { ...named, href: href("/run", { id }) }, icon(iconName))
    : h("button.button.quiet.square", { ...named, disabled: true }, icon(iconName));
}

function time(at) {
  return h("time.numeric", { datetime: at }, moment(at));
}

function aside(content) {
  return [" ", h("span.run-aside", content)];
}

function runList(ids, runs) {
  const items = ids.filter((id) => runs.has(id)).map((id) => runs.get(id)).map((run) =>
    h("a.run-relative", { href: href("/run", { id: run.id }) },
      glyph(run.state),
      h("span.name", label(run.job, run.partition)),
      h("span.muted.numeric", `#${run.id}`),
    ));
  const rest = items.splice(MOST_RELATIVES);
  if (rest.length) items.push(h("details", h("summary.muted", `${rest.length} more`), rest));
  return items;
}

function attemptLinks(run, attempts, runs) {
  return h("span.run-attempts", attempts.map((id) =>
    h("a.chip", { href: href("/run", { id }), "aria-current": id === run.id || null },
      glyph(runs.get(id).state), runs.get(id).attempt)));
}

function versionCard(title, versions, row) {
  const rest = versions.length - MOST_VERSIONS;
  return versions.length > 0 && card(title, number(versions.length),
    h("ul.run-items",
      versions.slice(0, MOST_VERSIONS).map(row),
      rest > 0 && h("li.muted", `and ${number(rest)} more`)));
}

function versionRow({ dataset, partition, version, size_bytes, at }, madeBy, remark) {
  const details = [`version ${version}`, size_bytes != null && size(size_bytes), time(at), madeBy];
  return h("li",
    h("div", datasetLink(dataset, partition), remark && h(`span.chip.${remark}`, remark)),
    h("div.run-details", details.filter(Boolean).map((detail) => h("span", detail))),
  );
}

function maker({ run }, runs) {
  if (run === null) return "from outside";
  return ["by ", runLink(run, `${runs.get(run)?.job ?? "run"} #${run}`)];
}
