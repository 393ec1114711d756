// For an admin: who listens, and how delivering to each has gone.

import { getAll, post, query, send } from "../lib/api.js";
import { h, patch } from "../lib/dom.js";
import { counted } from "../lib/format.js";
import { watch } from "../lib/live.js";
import { session } from "../lib/session.js";
import { badge } from "../lib/states.js";
import { complain, facts, notice, refusal } from "../ui/blocks.js";
import { confirmed } from "../ui/dialog.js";
import { since, snippet, stampFacts } from "../ui/text.js";
import { toast } from "../ui/toast.js";

const ORDER = ["failed", "waiting", "ok"];
const EXAMPLE = `sched subscribe 'slack://\${SLACK_TOKEN}/#data' --name data
sched owner set finance --contact https://finance.example.com/hook`;

export default function notifications(page) {
  page.setTitle("Notifications");
  if (session.role !== "admin") {
    page.root.append(notice("For admins", "Only an admin sees where notifications go."));
    return;
  }
  watch(page.signal, async () => {
    const all = await getAll("subscriptions", {}, page.signal);
    all.sort((a, b) => ORDER.indexOf(a.state) - ORDER.indexOf(b.state));
    patch(page.root, !all.length ? nobody() : h("div.document.receivers",
      h("div.heading", h("h1", "Notifications"), h("p.muted", summary(all))),
      all.map(receiverCard)));
  }, {
    events: ({ kind }) => /^(notification|subscription|owner)\.|\.failed$/.test(kind),
    onError: (error) => patch(page.root, refusal(error)),
  });
}

function summary(all) {
  const failing = all.filter(({ state }) => state === "failed").length;
  return counted(all.length, "receiver") + (failing ? `, ${failing} failing` : "");
}

function nobody() {
  return h("div.notice.first-job", h("h2", "Nobody listens yet"),
    h("p", "Send failures and incidents to Slack, mail, a webhook or a command:"),
    snippet(EXAMPLE));
}

function receiverCard(receiver) {
  const { name, url, command, on, only, delivered_at: deliveredAt, waiting, error } = receiver;
  const chips = (words) => h("div.row.chips", words.map((word) => h("span.chip", word)));
  const filters = Object.entries(only)
    .flatMap(([field, values]) => values.map((value) => `${field.slice(0, -1)} ${value}`));
  return h("section.card", { "aria-label": name, "data-key": name },
    h("header", h("h2", name), stateOf(receiver), h("div.extras",
      h("button.button", { onclick: () => tryOut(name) }, "Send a test"),
      !name.startsWith("owner:") &&
        h("button.button.quiet", { onclick: () => remove(name) }, "Remove"))),
    facts([
      [url ? "To" : "Runs", h("code", url ?? command)],
      ["Last error", error && h("span.problem", error)],
      ["Waiting", waiting > 0 && counted(waiting, "message")],
      ["Last delivery", deliveredAt && since(deliveredAt)],
      ["On", chips(on)],
      ["Only", filters.length > 0 && chips(filters)],
      ...stampFacts(receiver.stamps),
    ]));
}

function stateOf({ state, delivered_at: deliveredAt }) {
  if (state === "ok") return deliveredAt ? badge("ok", "delivered") : badge("waiting", "unused");
  return state === "failed" ? badge("failed", "failing") : badge("queued", "waiting");
}

async function tryOut(name) {
  const trials = await post("subscription/test", { name }).catch(complain);
  for (const { to, error } of trials ?? []) {
    toast(error ? `Not delivered: ${error}.` : `Sent to ${to}`, { isError: Boolean(error) });
  }
}

async function remove(name) {
  if (await confirmed(`Remove ${name}?`, "The messages that wait for it go too.", "Remove")) {
    await send("DELETE", `subscription${query({ name })}`).catch(complain);
  }
}
