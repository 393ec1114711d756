// A job's definition, how it has changed, and its cron times.

import { get } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { capitalised, counted, moment } from "../../lib/format.js";
import { now } from "../../lib/session.js";
import { facts, liveCard } from "../../ui/blocks.js";
import { difference } from "../../ui/difference.js";
import { folded } from "../../ui/tables.js";
import { since, snippet } from "../../ui/text.js";

const MOST_CHANGES = 4;
const LONGEST_TIMER_MS = 86_400_000;
const RULES = {
  any: "When any input changes",
  all: "When all inputs have changed",
  cron: "At its cron times",
  manual: "Only when named",
};

export function definitionCard(subject) {
  const { element, draw } = liveCard("Definition");
  subject.follow((job) => draw(null,
    h("div.body.definition", job.command && snippet(job.command), facts(settingsOf(job)))));
  return element;
}

function settingsOf(job) {
  const lines = (texts) => texts.map((text) => h("div", h("code", text)));
  const switches = [
    job.atomic && "atomic",
    job.each && "each",
    job.allow_partial && "allow partial",
    job.no_replay && "no replay",
  ];
  return [
    ["Runs", job.streaming ? "Always, as a stream" : RULES[job.when]],
    ["Deadline", job.deadline],
    ["Catches up", job.catchup],
    ["Since", job.since],
    ["Time zone", job.timezone],
    ["Options", switches.filter(Boolean).join(", ")],
    ["Retries", job.retries ? `${job.retries}, the first after ${job.retry_delay}` : "None"],
    ["Timeout", job.timeout],
    ["Priority", job.priority || null],
    ["Pool", job.pool],
    ["Queue", job.queue !== "default" && job.queue],
    ["Type", job.type],
    ["Connection", job.connection],
    ["Folder", job.cwd !== "." && lines([job.cwd])],
    ["Shell", lines([job.shell])],
    ["Environment", lines(Object.entries(job.env).map((pair) => pair.join("=")))],
    ["Secrets", lines(job.secrets)],
    ["Code", lines([...new Set([...job.tracked_code, ...job.code])])],
    ["Defined in", job.origin && lines([job.origin])],
  ];
}

export function historyCard(subject) {
  const { element, draw } = liveCard("Definition history");
  subject.follow(({ definitions }) => {
    const changes = definitions.map((each, i) => change(each, i === 0)).reverse();
    const count = definitions.length - 1;
    draw(count > 0 && counted(count, "change"), folded(changes, MOST_CHANGES));
  });
  return element;
}

function change({ at, author, differences }, isFirst) {
  const fields = differences.map(({ field }) => field).join(", ");
  // To a viewer, two definitions that differ only in a variable's value look the same.
  const what = isFirst ? "registered it" : `changed ${fields || "something hidden from you"}`;
  return h("div.change",
    h("div.line",
      h("span.grow", h("b.name", author), ` ${what}`),
      h("span.muted.numeric", since(at))),
    differences.length > 0 && facts(differences.map((each) => [each.field, difference(each)])));
}

export function scheduleCard(subject) {
  const { name, signal } = subject;
  const { element, draw } = liveCard("Schedule");
  const clockOf = ({ cron, timezone }) => `${cron} ${timezone}`;
  let shown = clockOf(subject.value);
  let timer = 0;
  const refresh = subject.watch(async () => {
    clearTimeout(timer);
    if (!subject.value.cron) return draw(null);
    const { cron, words, times } = await get("job/schedule", { name, count: 3 }, signal);
    const lines = times.map((at) =>
      h("div.line.numeric", h("span.grow", moment(at)), h("span.muted", since(at))));
    const { timeZone } = new Intl.DateTimeFormat().resolvedOptions();
    draw(h("code", cron), h("div.group",
      h("p", capitalised(words)),
      lines.length > 0 && h("h3", `Next, in your time zone (${timeZone})`),
      lines));
    const waitMs = times.length ? Date.parse(times[0]) - now() : Infinity;
    timer = setTimeout(refresh, Math.min(LONGEST_TIMER_MS, Math.max(0, waitMs) + 1000));
  });
  subject.follow((job) => {
    if (shown !== clockOf(job)) refresh();
    shown = clockOf(job);
  });
  return element;
}
