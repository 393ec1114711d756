// Runs and marks in words, for tooltips and for reading aloud.

import { h } from "../../lib/dom.js";
import { ago, clock, counted, duration, label, moment, number } from "../../lib/format.js";
import { badge } from "../../lib/states.js";
import { facts } from "../../ui/blocks.js";
import { isExternal } from "./external.js";
import { endOf } from "./geometry.js";
import { kindOf } from "./paint-marks.js";
import { tally } from "./rows.js";

const MOST_VERSIONS = 4;

export function barTip(bar) {
  const name = h("b.name", label(bar.job, bar.count === 1 && bar.partition));
  if (bar.count > 1) {
    return h("div.timeline-tip",
      h("header", name, bar.failed > 0 && badge("failed", `${number(bar.failed)} failed`)),
      facts([["Runs", number(bar.count)], ["From", moment(bar.start)], ["To", moment(bar.end)]]),
      h("p.muted", "Click to zoom in."));
  }
  const made = bar.made.slice(0, MOST_VERSIONS).map((each) =>
    h("div", `${label(each.dataset, each.partition)} `, h("span.muted", `v${each.version}`)));
  const attempt = bar.attempt > 1 ? `, attempt ${bar.attempt}` : "";
  const more = bar.made.length - made.length;
  return h("div.timeline-tip",
    h("header", name, badge(bar.state)),
    facts([
      ["Run", isExternal(bar.id) ? "external" : `#${bar.id}${attempt}`],
      ["Started", moment(bar.start)],
      ["Waited", bar.start - bar.queued >= 1 && duration(bar.start - bar.queued)],
      [bar.end ? "Took" : "So far", duration(endOf(bar) - bar.start)],
      ["Wrote", bar.isUnchanged ? "nothing new" : made],
      ["And", more > 0 && `${number(more)} more`],
    ]));
}

export function markTip(mark) {
  const { title } = kindOf(mark);
  const noun = mark.dataset ? "such result" : "change";
  const adds = mark.text.toLowerCase() !== title.toLowerCase();
  return h("div.timeline-tip",
    h("header", h("b", title), mark.author && h("span.muted", `by ${mark.author}`)),
    adds && h("p", mark.text),
    h("p.muted", `${moment(mark.at)}, ${ago(mark.at)}`),
    mark.count > 1 && h("p.muted", `The last of ${counted(mark.count, noun)} here.`));
}

export function logTip(mark) {
  const others = mark.lines > 1 ? `, among ${counted(mark.lines, "line")}` : "";
  return h("div.timeline-tip",
    h(mark.level === "error" ? "pre.problem" : "pre", mark.text),
    h("p.muted", `${clock(mark.at)}${others}. Click to see it in the log.`));
}

export function spokenBar(bar) {
  const state = bar.attempt > 1 ? `${bar.state} on attempt ${bar.attempt}` : bar.state;
  const which = isExternal(bar.id) ? "external run" : `run ${bar.id}`;
  const run = `${label(bar.job, bar.partition)}, ${which}, ${state}`;
  if (bar.count > 1) {
    return `${run}, the last of ${bar.count} runs from ${moment(bar.start)}, ${bar.failed} failed.`;
  }
  const took = `${bar.end ? "took" : "so far"} ${duration(endOf(bar) - bar.start)}`;
  return `${run}, started ${moment(bar.start)}, ${took}.`;
}

export function spokenRow(row) {
  if (row.job) return `${row.key}, ${row.job.state}, no runs in view.`;
  const states = tally(row).map(([state, count]) => `${count} ${state}`).join(", ");
  return `${row.title}, ${row.isCollapsed ? "collapsed" : "expanded"}: ${states}.`;
}
