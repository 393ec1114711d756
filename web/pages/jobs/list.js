// Every job, from the summaries that the stream keeps current.

import { getAll, post } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { counted, number, took } from "../../lib/format.js";
import { live, on, watch } from "../../lib/live.js";
import { href } from "../../lib/router.js";
import { mayOperate } from "../../lib/session.js";
import { JOB_STATES, badge, glyph } from "../../lib/states.js";
import { resumeWorkspaceButton } from "../../ui/actions.js";
import { complain, firstJob } from "../../ui/blocks.js";
import { confirmed } from "../../ui/dialog.js";
import { icon } from "../../ui/icons.js";
import { jobLink, prose, runLink, since } from "../../ui/text.js";
import { toast } from "../../ui/toast.js";
import { commonColumns, listPage } from "../details/list-page.js";

const MOST_NAMED = 6;
const BULK = {
  pause: {
    verb: "Pause", done: "Paused", icon: "pause",
    meaning: "Runs under way will finish, and no more will start.",
  },
  resume: {
    verb: "Resume", done: "Resumed", icon: "play",
    meaning: "Whatever became due during the pause will start.",
  },
};

export default function (page) {
  const lastRuns = new Map();
  const draw = listPage(page, {
    title: "Jobs",
    noun: "job",
    items: () => [...live.jobs.values()],
    states: JOB_STATES,
    columns: columns(lastRuns),
    hrefOf: (job) => href("/job", { name: job.name }),
    whenEmpty: firstJob,
    actions: (shown) => mayOperate() && [
      bulkButton("pause", shown.filter((job) => !job.paused)),
      live.scheduler.restored
        ? resumeWorkspaceButton()
        : bulkButton("resume", shown.filter((job) => job.paused)),
    ],
  });

  on("jobs", draw, page.signal);
  followLastRuns(lastRuns, page.signal, draw);
  draw();
}

/** Keeps each job's latest run in the map, from one answer and then from the stream. */
function followLastRuns(lastRuns, signal, onChange) {
  function note(runs) {
    for (const run of runs) {
      const known = lastRuns.get(run.job);
      const isNewer = !known || run.id > known.id || (run.id === known.id && run.ended_at);
      if (isNewer) lastRuns.set(run.job, { ...run, before: run.ended_at ? null : known });
    }
    onChange();
  }

  on("events", ({ events, runs }) => {
    const takenBack = events.filter(({ kind }) => kind === "run.deferred");
    for (const { job, run } of takenBack) {
      if (lastRuns.get(job)?.id === run) lastRuns.set(job, lastRuns.get(job).before);
    }
    if (runs.length || takenBack.length) note(runs);
  }, signal);
  watch(signal, async () => note(await getAll("jobs/last-runs", {}, signal)), {
    events: ({ kind }) => kind === "job.renamed",
  });
}

function columns(lastRuns) {
  const { state, owner } = commonColumns(JOB_STATES);
  return [
    { name: "name", title: "Job", cell: (job) => jobLink(job.name), order: (job) => job.name },
    { ...state, cell: stateOf },
    owner,
    { name: "why", title: "Why", classes: ".muted.optional", cell: why },
    {
      name: "cron", title: "Cron", classes: ".optional.roomy",
      cell: (job) => job.cron && h("code", job.cron), order: (job) => job.cron,
    },
    {
      name: "last", title: "Last run", descending: true,
      cell: (job) => lastRun(lastRuns.get(job.name)), order: (job) => lastRuns.get(job.name)?.id,
    },
  ];
}

function stateOf(job) {
  const count = job.counts[job.state];
  const title = count > 1 && counted(count, "partition");
  return [badge(job.state), title && h("span.partition", { title }, `×${number(count)}`)];
}

function why(job) {
  const partition = job.state !== "ok" && job.partition;
  return h("span", { title: job.reason }, partition && `${partition}: `, prose(job.reason));
}

function lastRun(run) {
  return run && [
    runLink(run.id, [glyph(run.state), since(run.started_at)]),
    run.ended_at && h("span.muted.numeric.optional", took(run)),
  ];
}

function bulkButton(action, jobs) {
  const { verb, done, meaning } = BULK[action];
  const names = jobs.map((job) => job.name);
  const title = `${verb} ${counted(names.length, "job")}`;
  const more = names.length > MOST_NAMED ? ` and ${number(names.length - MOST_NAMED)} more` : "";

  async function act() {
    const which = names.slice(0, MOST_NAMED).join(", ");
    const explanation = [h("p.name.which", which, more), h("p.muted", meaning)];
    if (!(await confirmed(`${title}?`, explanation, verb))) return;
    await post(action, { job: names }).then(
      ({ changed }) => toast(`${done} ${counted(changed.length, "job")}.`),
      complain,
    );
  }

  return names.length > 0 &&
    h("button.button", { onclick: act }, icon(BULK[action].icon), title);
}
