// A dataset's checks, each with its last result, those before it, and who changed it.

import { get, getAll, post } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { label, moment } from "../../lib/format.js";
import { isCheckNews } from "../../lib/news.js";
import { mayOperate } from "../../lib/session.js";
import { glyph, toneOf } from "../../lib/states.js";
import { complain, facts, liveCard } from "../../ui/blocks.js";
import {
  acceptance, checkName, evidence, outcomeBadge, rank, stateOf, tally,
} from "../../ui/checks.js";
import { confirmed, showDialog } from "../../ui/dialog.js";
import { icon } from "../../ui/icons.js";
import { folded } from "../../ui/tables.js";
import { prose, runLink, since, stampFacts } from "../../ui/text.js";
import { toast } from "../../ui/toast.js";

const [RECENT, MOST_IN_HISTORY, LEAST_SHOWN] = [12, 100, 8];
const CAUSES = { change: "on a change", cron: "at its cron time", request: "on request" };

export function checksCard(subject) {
  const { element, draw } = liveCard("Checks");
  const dataset = subject.name;
  let [checks, isRunning] = [[], false];

  function show() {
    const results = checks.flatMap((check) => check.last ?? []);
    const shown = Math.max(results.filter((each) => each.outcome !== "passed").length, LEAST_SHOWN);
    const button = mayOperate() && h("button.button", { onclick: run, "aria-disabled": isRunning },
      icon("play"), isRunning ? "Running…" : "Run now");
    const lines = folded(checks.map((check) => line(check, refresh)), shown);
    draw([tally(results), button], checks.length > 0 && h("div.checks", lines));
  }

  async function run() {
    if (isRunning) return;
    isRunning = true;
    show();
    const results = await post("checks/run", { dataset }).catch(complain);
    const unkept = results?.find((result) => !result.id);
    if (unkept) toast(`Not run: ${unkept.summary}.`, { isError: true });
    isRunning = false;
    refresh();
  }

  async function load() {
    checks = await getAll("checks", { dataset, recent: RECENT }, subject.signal);
    checks.sort((a, b) => rank(a.last) - rank(b.last));
    show();
  }

  const events = (event) => isCheckNews(event) && (event.dataset ?? dataset) === dataset;
  const refresh = subject.watch(load, { events });
  return element;
}

function line(check, refresh) {
  const { last, failing_partitions: failing } = check;
  const mayAccept =
    mayOperate() && check.compares && last?.outcome === "failed" && !last.accepted_by;
  const others = failing.filter((partition) => partition !== last?.partition);
  return h("div.check-line", { "data-key": check.name },
    glyph(last ? stateOf(last) : "waiting"),
    h("div.check-body",
      h("div.check-title", checkName(check),
        check.cron && h("span.chip", { title: "It runs at these times, and holds nothing." },
          check.cron),
        last && acceptance(last),
        strip(check)),
      check.name !== check.rule && h("code.check-rule", check.rule),
      h("p.muted", last ? [partitionOf(last), prose(last.summary)] : "Not run yet"),
      others.length > 0 && h("p.problem", `Not passed on ${others.join(", ")}`),
      last && last.outcome !== "passed" && evidence(last),
      h("p.check-stamps",
        last && ["Checked ", since(last.ended_at), " ", causeOf(last), " · "],
        check.changed_at === check.created_at ? "Added " : "Edited ",
        since(check.changed_at), ` by ${check.changed_by}`),
      mayAccept && h("div.row", h("button.button", { onclick: () => accept(check).then(refresh) },
        icon("check"), "Accept this change"))));
}

/** Its recent results, oldest first, as a button that opens its history. */
function strip(check) {
  const title = `History of ${check.name}`;
  const tick = (result) => h(`span.check-tick.${stateOf(result)}.tone-${toneOf(stateOf(result))}`,
    { title: `${moment(result.ended_at)}: ${result.summary}` });
  const onclick = () => showHistory(check).catch(complain);
  return check.recent.length > 0 &&
    h("button.button.quiet.check-strip", { onclick, title, "aria-label": title },
      check.recent.toReversed().map(tick));
}

async function showHistory(check) {
  const { dataset, name } = check;
  const results = await get("checks/results", { dataset, name, limit: MOST_IN_HISTORY });
  const entry = (result) => h("div.check-body",
    h("div.check-title", outcomeBadge(result), acceptance(result),
      h("span.muted", `${moment(result.ended_at)} `, causeOf(result))),
    result.rule !== check.rule && h("code.check-rule", result.rule),
    h("p", partitionOf(result), prose(result.summary)),
    (result.samples || result.detail) && h("details", h("summary", "Details"), evidence(result)));
  const dialog = showDialog(name, h("div.body.check-history",
    facts([["Rule", h("code", check.rule)], ["Severity", check.severity], ...stampFacts(check)]),
    results.map(entry)));
  dialog.addEventListener("click", (event) => event.target.closest("a") && dialog.close());
}

async function accept({ dataset, name, last }) {
  const explanation = `${last.summary}. From now on, this is the data that it compares with.`;
  const title = `Accept the change to ${label(dataset, last.partition)}?`;
  if (!(await confirmed(title, explanation, "Accept"))) return;
  const partition = last.partition ? [last.partition] : [];
  await post("checks/accept", { dataset, name, partition }).catch(complain);
}

function causeOf({ run, cause }) {
  return run ? ["on what ", runLink(run, `run ${run}`), " wrote"] : CAUSES[cause];
}

function partitionOf({ partition }) {
  return partition && h("span.muted", `${partition}: `);
}
