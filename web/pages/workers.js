// The workers, and the queues that have none.

import { getAll } from "../lib/api.js";
import { h, patch } from "../lib/dom.js";
import { counted, number } from "../lib/format.js";
import { live, watch } from "../lib/live.js";
import { badge } from "../lib/states.js";
import { every } from "../lib/timers.js";
import { card, notice, refusal } from "../ui/blocks.js";
import { table } from "../ui/tables.js";
import { prose, since, snippet } from "../ui/text.js";

// A renewal makes no event.
const REFRESH_MS = 2000;
const SHAPES = { ready: "ok", joining: "waiting", draining: "paused", silent: "lost" };

export default function workers(page) {
  page.setTitle("Workers");
  const refresh = watch(page.signal, async () => {
    const [all, queues] = await Promise.all(
      ["workers", "queues"].map((what) => getAll(what, {}, page.signal)));
    patch(page.root, all.length || live.scheduler.has_workers ? content(all, queues) : none());
  }, { onError: (error) => patch(page.root, refusal(error)) });
  every(REFRESH_MS, () => document.hidden || refresh(), page.signal);
}

function content(all, queues) {
  const ready = all.filter(({ state }) => state === "ready");
  const total = (key) => ready.reduce((sum, worker) => sum + worker[key], 0);
  const summary = `${number(total("in_use"))} of ${counted(total("slots"), "slot")} in use`;
  return h("div.document.workers",
    h("div.heading", h("h1", "Workers"), h("p.muted", summary)),
    card("Workers", number(all.length), all.length
      ? table(WORKER_COLUMNS, all)
      : h("div.body", h("p", "None is up, so no job starts. Start one:"), snippet("sched worker"))),
    queues.length > 0 && card("Queues", number(queues.length), table(QUEUE_COLUMNS, queues)));
}

const WORKER_COLUMNS = [
  ["Worker", ({ name }) => h("span.name", name)],
  ["State", ({ state }) => badge(SHAPES[state] ?? "failed", state)],
  ["Host", ({ host, pid }) => [host, " ", h("span.muted", `process ${pid}`)], ".roomy"],
  ["Queues", ({ queues }) => queues.join(", "), ".wraps.roomy"],
  ["In use", (worker) => `${number(worker.in_use)} / ${number(worker.slots)}`, ".amount"],
  ["Last seen", (worker) => since(worker.last_seen_at), ".roomy"],
];

const QUEUE_COLUMNS = [
  ["Queue", ({ name }) => h("span.name", name)],
  ["Workers ready", ({ workers: count, remedy }) => count
    ? number(count)
    : [badge("warned", "none"), " ", prose(`Start one with \`${remedy}\`.`)], ".wraps"],
  ["Slots", ({ slots }) => number(slots), ".amount.roomy"],
  ["Jobs", ({ jobs }) => number(jobs), ".amount"],
];

function none() {
  return notice("No workers", prose("Commands run on the scheduler's own machine. " +
    "With `database_url` and `broker_url` set, `sched worker` runs them on others."));
}
