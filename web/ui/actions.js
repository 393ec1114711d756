// The buttons that steer a job. A viewer gets none.

import { post } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { label } from "../lib/format.js";
import { live } from "../lib/live.js";
import { mayOperate } from "../lib/session.js";
import { complain } from "./blocks.js";
import { confirmed } from "./dialog.js";
import { icon } from "./icons.js";
import { backfillDialog, rerunDialog } from "./order-dialogs.js";
import { toast } from "./toast.js";

/**
 * Those that suit a job in its state, or with `partition` one partition in its state.
 * `job` is `{name, state, paused}`, and `backfill` is for one that has time partitions.
 */
export function jobActions(job, { partition = null, backfill = false } = {}) {
  if (!mayOperate()) return [];
  const { name, state } = job;
  const paused = partition ? state === "paused" : job.paused;
  const asked = { job: name, partition: partition ? [partition] : [] };
  const title = label(name, partition);
  return [
    !paused && state !== "running" && rerunButton(name, partition, { primary: state === "failed" }),
    backfill && !paused && button("calendar", "Backfill", () => backfillDialog(name)),
    state === "failed" && button("check", "Accept", () => accept(title, asked)),
    ["running", "queued"].includes(state) &&
      button("stop", "Cancel", () => cancel(title, "cancel", asked)),
    paused
      ? button("play", "Resume", () => act("resume", asked, `Resumed ${title}.`), "pause")
      : button("pause", "Pause", () => act("pause", asked, `Paused ${title}.`), "pause"),
  ];
}

/** Cancel for a run that is under way, and Rerun for one that has ended, if its job is there. */
export function runActions(run) {
  if (!mayOperate()) return [];
  if (run.state !== "running") {
    const primary = run.state !== "succeeded";
    return live.jobs.has(run.job) ? [rerunButton(run.job, run.partition, { primary })] : [];
  }
  return [button("stop", "Cancel", () => cancel(`run ${run.id}`, `runs/${run.id}/cancel`))];
}

/** Ends the pause after a restore. Naming the jobs would resume those paused before it too. */
export function resumeWorkspaceButton() {
  const meaning =
    "Jobs start and notifications are sent. What was paused before the restore stays so.";
  return button("play", "Resume the workspace", async () => {
    if (await confirmed("End the pause after the restore?", meaning, "Resume")) {
      await act("resume", { all: true }, "Resumed the workspace.");
    }
  });
}

/** For a dataset, or one partition of it, that a check holds. */
export function acceptDatasetButton(dataset, partition) {
  const title = label(dataset, partition);
  const meaning = "This version counts as having passed its checks, and its readers will read it.";
  const asked = { dataset, partition: partition ? [partition] : [] };
  return mayOperate() && button("check", "Accept", async () => {
    if (await confirmed(`Accept ${title} as it stands?`, meaning, "Accept")) {
      await act("accept", asked, `Accepted ${title}.`);
    }
  });
}

function rerunButton(job, partition, { primary }) {
  const asked = { job, partition: partition ? [partition] : [] };
  const made = button("rerun", "Rerun", () => rerunDialog(`Rerun ${label(job, partition)}`, asked));
  made.classList.toggle("primary", primary);
  return made;
}

/** Buttons with one key take each other's place, and with it the focus. */
function button(iconName, text, onclick, key = text) {
  return h("button.button", { onclick, "data-key": key }, icon(iconName), text);
}

async function accept(title, asked) {
  const meaning =
    "What the failed run left behind counts as good, and the jobs below it will read it.";
  if (await confirmed(`Accept the outputs of ${title}?`, meaning, "Accept")) {
    await act("accept", asked, `Accepted the outputs of ${title}.`);
  }
}

async function cancel(title, path, asked) {
  const meaning =
    "Its processes are stopped. A cancelled run is a failure, and blocks the jobs below it.";
  if (await confirmed(`Cancel ${title}?`, meaning, "Stop it")) {
    await act(path, asked, `Cancelled ${title}.`);
  }
}

async function act(path, asked, done) {
  try {
    const { changed } = await post(path, asked);
    toast(changed.length ? done : "There was nothing left to do.");
  } catch (error) {
    complain(error);
  }
}
