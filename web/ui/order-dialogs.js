// Rerun and backfill: first what would run, then the request, which the recovery page follows.

import { post } from "../lib/api.js";
import { h, patch } from "../lib/dom.js";
import { counted, day, label, number } from "../lib/format.js";
import { live } from "../lib/live.js";
import { href, navigate } from "../lib/router.js";
import { now } from "../lib/session.js";
import { lineField, showDialog } from "./dialog.js";
import { prose } from "./text.js";

const MOST_STEPS = 200;
const DAY_MS = 86_400_000;
const DAY = /^\d{4}-\d\d-\d\d$/;
const ACTIONS = {
  runs: { tone: "running", summed: "will run" },
  "may run": { tone: "queued", summed: "may run" },
  waits: { tone: "idle", summed: "will wait" },
  skipped: { tone: "idle", summed: "skipped" },
};

/** `asked` is the body of `POST rerun`. */
export function rerunDialog(title, asked) {
  orderDialog(title, "Rerun", [], () => asked);
}

/** `from` and `to` are what the fields begin with: days, or any other periods. */
export function backfillDialog(job, {
  from = day(now() - 7 * DAY_MS),
  to = day(now() - DAY_MS),
} = {}) {
  const timeField = (name, title, value) =>
    lineField(name, title, { type: DAY.test(value) ? "date" : "text", required: true, value });
  const fields = [timeField("from", "From", from), timeField("to", "To", to)];
  orderDialog(`Backfill ${job}`, "Backfill", fields, (form) => ({
    job, from: form.get("from"), to: form.get("to"),
  }));
}

function orderDialog(title, verb, fields, askedFrom) {
  const path = verb.toLowerCase();
  const plan = h("div.plan", h("p.muted", "Working out what would run…"));
  const submit = h("button.button.primary", { type: "submit", disabled: true }, verb);
  const force = h("label.checkbox", h("input", { type: "checkbox", name: "force" }),
    "Run descendants even if their inputs come out the same");
  const form = h("form", { onchange: preview, onsubmit: place },
    h("div.body", fields.length > 0 && h("div.row", fields), plan),
    h("footer", force,
      h("button.button", { type: "button", onclick: () => dialog.close() }, "Back"), submit),
  );
  const dialog = showDialog(title, form);
  dialog.classList.add("wide");
  let latest = 0;
  preview().then(() => fields.length || submit.focus());

  function asked() {
    const given = new FormData(form);
    return { ...askedFrom(given), force: given.has("force") };
  }

  async function preview() {
    const own = ++latest;
    submit.disabled = true;
    const answer = await post(path, { ...asked(), dry_run: true }).catch((error) => error);
    if (own !== latest) return;
    patch(plan, answer instanceof Error ? problem(answer) : stepsOf(answer.steps));
    submit.disabled = !answer.steps?.length;
  }

  async function place(event) {
    event.preventDefault();
    submit.disabled = true;
    try {
      const { request } = await post(path, asked());
      dialog.close();
      navigate(href("/recovery", { request }));
    } catch (error) {
      patch(plan, problem(error));
    }
  }
}

function problem(error) {
  return h("p.problem", { role: "alert" }, prose(error.message));
}

function stepsOf(steps) {
  if (!steps.length) return h("p.muted", "Nothing would run.");
  const ownerOf = (step) => live.jobs.get(step.job)?.owner;
  const tally = Object.keys(ACTIONS)
    .map((action) => [action, steps.filter((step) => step.action === action).length])
    .filter(([, count]) => count)
    .map(([action, count]) => `${number(count)} ${ACTIONS[action].summed}`);
  const rows = steps.slice(0, MOST_STEPS).map((step) =>
    h("tr",
      h("td", h(`span.chip.tone-${ACTIONS[step.action].tone}`, step.action)),
      h("td.name", label(step.job, step.partition)),
      h("td.muted.optional", ownerOf(step)),
      h("td.muted.wraps", prose(step.reason)),
    ));
  const more = steps.length - rows.length;
  return [
    h("p",
      `${tally.join(", ")}; the work of ${counted(new Set(steps.map(ownerOf)).size, "owner")}.`),
    h("div.scrolls", { tabindex: 0 }, h("table.table", h("tbody", rows))),
    more > 0 && h("p.muted", `And ${number(more)} more.`),
  ];
}
