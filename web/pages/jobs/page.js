// One job: why it is or is not running, its partitions, its runs and its definition.

import { get } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { moment } from "../../lib/format.js";
import { live, on } from "../../lib/live.js";
import { href } from "../../lib/router.js";
import { jobActions } from "../../ui/actions.js";
import { heading } from "../details/heading.js";
import { CALENDAR_SHORTCUTS } from "../details/partitions.js";
import { subjectPage } from "../details/subject-page.js";
import { dataCard } from "./data.js";
import { definitionCard, historyCard, scheduleCard } from "./definition.js";
import { durationsCard } from "./durations.js";
import { importedJob } from "./imported.js";
import { jobPartitionsCard } from "./partitions.js";
import { runsCard } from "./runs.js";
import { whyCard } from "./why.js";

export default function (page) {
  page.shortcuts = [...CALENDAR_SHORTCUTS, [["Shift", "→"], "Choose a range to backfill"]];
  subjectPage(page, {
    kind: "job",
    heading: jobHeading,
    main: [whyCard, jobPartitionsCard, durationsCard, runsCard, historyCard],
    side: [scheduleCard, dataCard, definitionCard],
    events: (event, job) => event.job === job.name && event.kind.startsWith("job."),
    // Its first and last periods move as it runs.
    jobs: (summary, job) => summary.name === job.name && Boolean(job.partitioning?.grain),
    explain: async (name) => (await importedJob(name, page.signal)) ?? formerJob(name),
  });
}

function jobHeading(subject) {
  const { element, draw } = heading(subject);
  const show = () => {
    const job = live.jobs.get(subject.name) ?? subject.value;
    draw(job.state, jobActions(job, { backfill: Boolean(subject.value.partitioning?.grain) }));
  };
  subject.follow(show);
  const isOwn = ({ name }) => name === subject.name;
  on("jobs", ({ jobs }) => jobs.some(isOwn) && show(), subject.signal);
  return element;
}

async function formerJob(name) {
  const fate = await get("job/fate", { name }).catch(() => null);
  if (!fate) return null;
  const isRenamed = fate.change === "renamed";
  const isThere = isRenamed && live.jobs.has(fate.name);
  return h("div.notice",
    h("h2", `This job was ${fate.change}`),
    h("p", h("span.name", name),
      isRenamed ? [" became ", h("span.name", fate.name)] : " was unregistered",
      ` on ${moment(fate.at)}`, fate.author && `, by ${fate.author}`,
      ". Its runs and logs are kept."),
    h("div.row.ways-on",
      isThere && h("a.button.primary", { href: href("/job", { name: fate.name }) }, "Open the job"),
      h("a.button", { href: href("/runs", { job: fate.name }) }, "See its runs")));
}
