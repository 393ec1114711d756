// Recovery: what has failed or is held, and whom that hurts, and each rerun as it spreads.

import { get, getAll } from "../../lib/api.js";
import { h, patch } from "../../lib/dom.js";
import { counted } from "../../lib/format.js";
import { live, on, watch } from "../../lib/live.js";
import { mayOperate } from "../../lib/session.js";
import { glyph } from "../../lib/states.js";
import { firstJob, refusal } from "../../ui/blocks.js";
import { icon } from "../../ui/icons.js";
import { rerunDialog } from "../../ui/order-dialogs.js";
import { attention } from "./attention.js";
import { blocksOf, failureCards, inWords } from "./failures.js";
import { holdCards } from "./holds.js";
import { progressCard } from "./progress.js";

const MOST_REQUESTS = 4;

export default function recovery(page) {
  const heading = h("div.heading");
  const [requests, failed, others] = [h("div.stack"), h("div.stack"), h("div.stack")];
  const content = h("div.document.recovery", heading, requests, failed, others);
  const welcome = firstJob();
  let [failures, holds, incidents] = [null, [], []];

  function draw() {
    const isHeld = holds.length + incidents.length > 0;
    welcome.hidden = live.jobs.size > 0 || isHeld;
    content.hidden = !welcome.hidden;
    patch(heading, h("h1", "Recovery"), failures?.length > 0 && summaryOf(failures));
    // Drawn before the failures, the rest would move away from under the pointer.
    if (!failures) return;
    patch(failed, holdCards(holds, incidents),
      failures.length ? failureCards(failures) : !isHeld && allClear());
    patch(others, attention());
  }

  async function loadFailures() {
    [failures, holds, incidents] = await Promise.all(
      ["failures", "holds", "incidents"].map((path) => getAll(path, {}, page.signal)));
    draw();
  }

  page.setTitle("Recovery");
  page.root.append(content, welcome);
  draw();
  on("jobs", draw, page.signal);
  watch(page.signal, loadFailures, {
    events: ({ kind }) => /^(incident|check)\./.test(kind) ||
      (holds.length > 0 && kind.startsWith("dataset.")),
    jobs: (job) =>
      job.counts.failed || job.counts.blocked || job.paused || failures?.length || holds.length,
    onError: (error) => patch(failed, refusal(error)),
  });
  if (mayOperate()) followRequests(page, requests);
}

/** Those in the address, and any that are open. One that ends stays until it is dismissed. */
function followRequests(page, element) {
  const followed = new Map(page.params.getAll("request").map((id) => [id, null]));

  function dismiss(id) {
    followed.delete(id);
    page.setParams({ request: page.params.getAll("request").filter((each) => each !== id) });
    draw();
  }

  function draw() {
    const loaded = [...followed].filter(([, progress]) => progress);
    patch(element, loaded.map(([id, progress]) =>
      progress instanceof Error ? refusal(progress) : progressCard(progress, () => dismiss(id))));
  }

  async function load() {
    for (const { id } of await get("requests", {}, page.signal)) {
      if (!followed.has(`${id}`) && followed.size < MOST_REQUESTS) followed.set(`${id}`, null);
    }
    for (const [id, last] of followed) {
      if (last && last.verdict !== "open") continue;
      const path = `requests/${encodeURIComponent(id)}`;
      followed.set(id, await get(path, {}, page.signal).catch(keepRefusal));
    }
    draw();
  }

  const isOpen = () =>
    [...followed.values()].some((progress) => (progress?.verdict ?? "open") === "open");
  watch(page.signal, load, { events: (event) => event.kind.startsWith("request.") || isOpen() });
}

function keepRefusal(error) {
  if (error.status >= 400 && error.status < 500) return error;
  throw error;
}

function summaryOf(failures) {
  const blocks = blocksOf(failures);
  const effect = blocks.size ? `, blocking ${inWords(blocks)}` : "";
  const rerunAll = () => rerunDialog("Rerun all that has failed", { failed: true });
  return [
    h("p.muted", `${counted(failures.length, "failure")}${effect}`),
    mayOperate() && failures.length > 1 &&
      h("div.row", h("button.button", { onclick: rerunAll }, icon("rerun"), "Rerun all")),
  ];
}

function allClear() {
  return h("section.card.all-clear", glyph("ok"), h("h2", "Nothing has failed"),
    h("p.muted", "A failure shows here with its error, and with all that it blocks."));
}
