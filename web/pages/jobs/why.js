// Why a job is, or is not, running.

import { get } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { counted, number } from "../../lib/format.js";
import { live } from "../../lib/live.js";
import { href } from "../../lib/router.js";
import { JOB_STATES, badge, glyph } from "../../lib/states.js";
import { liveCard } from "../../ui/blocks.js";
import { datasetLink, jobLink, prose, runLink, snippet, taskOf } from "../../ui/text.js";

const MOST_LOADED = 200;
const MOST_SHOWN = 3;
const MOST_ROOTS = 5;
/** The words after which a reason names a job. Elsewhere, one called "data" would be found too. */
const BEFORE_A_JOB = /^(by|for|after|and|because|of|.*,)$/;
/** Where a job and a dataset share a name, these reasons mean the job. */
const ABOUT_JOBS = /^Blocked by|to finish upstream|being tried again/;

export function whyCard(subject) {
  const { name, signal } = subject;
  const { element, draw } = liveCard("Status");
  let roots = [];
  subject.watch(async () => {
    const tasks = await get("why", { job: name, limit: MOST_LOADED }, signal);
    const shown = mostPressing(tasks);
    const counts = Object.entries(live.jobs.get(name)?.counts ?? {});
    const others = counts.reduce((sum, [, count]) => sum + count, 0) - shown.length;
    roots = shown.flatMap((task) => task.blocked_by).map((label) => taskOf(label)?.name);
    draw(
      tasks[0].partition && counts.map(([state, n]) => badge(state, `${number(n)} ${state}`)),
      shown.map((task, i) =>
        explanation(task, subject.value, { advises: task.remedy !== shown[i + 1]?.remedy })),
      others > 0 && h("p.empty", `And ${counted(others, "more partition")}, below.`));
  }, { jobs: (job) => job.name === name || roots.includes(job.name) || waitsUpstream(name, job) });
  return element;
}

/** A task's reason with its names as links, the failures at its root, and the way out. */
export function explanation(task, job, { isNamed = false, advises = true } = {}) {
  const blockers = task.state === "failed" ? [] : task.blocked_by.map(taskOf).filter(Boolean);
  const [what, advice] = split(task);
  return h("div.explanation", glyph(task.state), h("div.grow",
    h("p", task.partition && !isNamed && [partitionLink(task), " "], linked(what, job)),
    blockers.slice(0, MOST_ROOTS).map(blocker),
    blockers.length > MOST_ROOTS &&
      h("a", { href: "/recovery" }, `All ${number(blockers.length)} failures`),
    advises && task.remedy && h("div.row", h("span.muted", advice), snippet(task.remedy))));
}

/** What is the matter, and the words of the last sentence that lead up to the remedy. */
function split({ reason, remedy }) {
  const ending = ` \`${remedy}\`.`;
  const parts = reason.endsWith(ending) &&
    reason.slice(0, -ending.length).match(/^(.*[.!?]) (.*)$/s);
  return parts ? parts.slice(1) : [reason];
}

/** The root of a wait may move while the job's own summary stays the same. */
function waitsUpstream(name, other) {
  return other.state !== "ok" && live.jobs.get(name)?.reason.includes("to finish upstream");
}

/** One of each state first, so that many failures do not hide a run. */
function mostPressing(tasks) {
  const byState = JOB_STATES.map((state) => tasks.filter((task) => task.state === state));
  const spread = [
    ...byState.flatMap((each) => each.slice(0, 1)),
    ...byState.flatMap((each) => each.slice(1)),
  ];
  const chosen = spread.slice(0, spread[0].state === "ok" ? 1 : MOST_SHOWN);
  return byState.flat().filter((task) => chosen.includes(task));
}

function partitionLink({ job, partition }) {
  return h("a.chip.numeric", { href: href("/job", { name: job, partition }) }, partition);
}

function blocker({ name, partition }) {
  const { state, owner } = live.jobs.get(name);
  return h("div.line.blocker",
    h("span.muted", "At the root"), glyph(state), jobLink(name, partition),
    h("span.muted.optional", owner));
}

function linked(reason, job) {
  const datasets = [...job.inputs, ...job.uses, ...job.outputs];
  const linkFor = (word, before) => {
    if (/^run$/i.test(before) && /^\d{1,15}$/.test(word)) return runLink(word, word);
    const task = BEFORE_A_JOB.test(before) && taskOf(word);
    const isDataset = datasets.includes(word);
    if (task && (!isDataset || ABOUT_JOBS.test(reason))) return jobLink(task.name, task.partition);
    return isDataset ? datasetLink(word) : word;
  };
  const withLinks = (text) => text.split(" ").map((token, i, tokens) => {
    const [, open, word, close] = token.match(/^(\(?)(.*?)([.,:;)]*)$/s);
    return [i > 0 && " ", open, linkFor(word, tokens[i - 1] ?? ""), close];
  });
  return prose(reason).map((part) => (typeof part === "string" ? withLinks(part) : part));
}
