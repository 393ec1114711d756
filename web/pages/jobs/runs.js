// A job's latest runs.

import { get } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { took } from "../../lib/format.js";
import { href } from "../../lib/router.js";
import { glyph } from "../../lib/states.js";
import { liveCard } from "../../ui/blocks.js";
import { table } from "../../ui/tables.js";
import { outcome, runLink, since } from "../../ui/text.js";

const MOST_RUNS = 10;

/** For `watch`: whether an event is of one of this job's runs. */
export function isRunOf(name) {
  return (event) => event.job === name && event.kind.startsWith("run.");
}

export function runWithState(run) {
  const attempt = run.attempt > 1 && h("span.chip", `attempt ${run.attempt}`);
  return h("span.line", glyph(run.state), runLink(run.id), attempt);
}

export function runsCard(subject) {
  const { name, signal } = subject;
  const { element, draw } = liveCard("Recent runs");
  subject.watch(async () => {
    const runs = await get("runs", { job: name, limit: MOST_RUNS }, signal);
    if (!runs.length) return draw(null, h("p.empty", "It has not run yet."));
    draw(h("a", { href: href("/runs", { job: name }) }, "All runs"), h("div.scrolls", table([
      ["Run", runWithState],
      runs.some((run) => run.partition) && ["Partition", (run) => run.partition, ".numeric"],
      ["Started", (run) => since(run.started_at), ".numeric"],
      ["Took", (run) => (run.ended_at ? took(run) : "running"), ".amount"],
      ["Cause or error", outcome, ".clips.optional"],
    ], runs)));
  }, { events: isRunOf(name) });
  return element;
}
