// A job's partitions, and the reason, runs and actions of those that are picked.

import { get } from "../../lib/api.js";
import { h, patch } from "../../lib/dom.js";
import { duration, took } from "../../lib/format.js";
import { mayOperate } from "../../lib/session.js";
import { badge } from "../../lib/states.js";
import { jobActions } from "../../ui/actions.js";
import { icon } from "../../ui/icons.js";
import { backfillDialog } from "../../ui/order-dialogs.js";
import { table } from "../../ui/tables.js";
import { prose, runLink, since } from "../../ui/text.js";
import { partitionsCard, pickedHeading } from "../details/partitions.js";
import { runWithState } from "./runs.js";
import { explanation } from "./why.js";

const MOST_RUNS = 5;

export function jobPartitionsCard(subject) {
  const { name } = subject;
  return partitionsCard(subject, {
    changes: changesOf(name),
    columns: [
      ["Last run", ({ last_run: run }) => run && runLink(run.id, since(run.started_at))],
      ["Took", ({ last_run: run }) => run?.ended_at && took(run), ".amount.optional"],
    ],
    details: picked,
  });
}

function changesOf(name) {
  return { events: (event) => event.job === name, jobs: (job) => job.name === name };
}

function picked(subject, choice) {
  const { name, signal } = subject;
  const element = h("div.picked");

  async function load() {
    const { partition } = choice;
    if (!partition) return patch(element, periodsOnly(subject, choice));
    const [task, runs] = await Promise.all([
      get("job/partition", { name, partition }, signal),
      get("job/durations", { name, partition, limit: MOST_RUNS }, signal),
    ]);
    if (partition !== choice.partition) return;
    const { state } = task;
    const actions = jobActions({ name, state }, { partition });
    patch(element,
      pickedHeading(choice, badge(state), [actions, backfillButton(subject, choice)]),
      explanation(task, subject.value, { isNamed: true }),
      runs.length > 0 && h("div.scrolls", table([
        ["Run", runWithState],
        ["Started", (run) => since(run.started_at), ".numeric.clips"],
        ["Waited", (run) => duration(1000 * run.waited_s), ".amount.optional"],
        ["Took", ({ duration_s: s }) => (s == null ? "running" : duration(1000 * s)), ".amount"],
      ], runs)));
    choice.reveal(element);
  }

  choice.follow(subject.watch(load, {
    ...changesOf(name),
    onError: (error) => patch(element, pickedHeading(choice), h("p.empty", prose(error.message))),
  }));
  return element;
}

function periodsOnly(subject, choice) {
  if (choice.periods) return pickedHeading(choice, null, backfillButton(subject, choice));
  if (!choice.grain) return null;
  const { noun } = choice.grain;
  const range = " Hold Shift and pick another to backfill a range.";
  return h("p.empty", `Pick ${noun === "hour" ? "an" : "a"} ${noun} to see its runs.`,
    mayOperate() && h("span.optional", range));
}

function backfillButton({ name, value }, { grain, periods }) {
  if (!mayOperate() || !periods || value.paused) return null;
  const [from, to] = periods.map(grain.text);
  const onclick = () => backfillDialog(name, { from, to });
  const text = from === to ? "Backfill from here" : "Backfill this range";
  return h("button.button", { onclick }, icon("calendar"), text);
}
