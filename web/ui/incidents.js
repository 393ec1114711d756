// Banners for incidents and held data, and an incident's dialogs. A viewer gets no buttons.

import { post } from "../lib/api.js";
import { h, patch } from "../lib/dom.js";
import { counted } from "../lib/format.js";
import { mayOperate } from "../lib/session.js";
import { acceptDatasetButton } from "./actions.js";
import { showDialog } from "./dialog.js";
import { icon } from "./icons.js";
import { datasetLink, prose, since } from "./text.js";
import { toast } from "./toast.js";

const LONGEST_MESSAGE = 2000;

export function incidentBanner(incident, { upstream = false } = {}) {
  const { id, hold, message, opened_by: author, opened_at: at } = incident;
  return h(`section.incident.tone-${hold ? "blocked" : "outdated"}`,
    { "aria-label": `Incident ${id}`, "data-key": id },
    icon("alert"),
    h("div.grow",
      h("h2", `Incident ${id}${upstream ? " upstream," : ""} on `, placeOf(incident)),
      h("p.message", message),
      h("p.muted", "Opened by ", h("bdi", author), " ", since(at), ". ",
        hold ? "Its descendants are blocked until it is resolved." : "It holds nothing.")),
    resolveButton(incident));
}

export function checkBanner({ label, dataset, partition, reason }) {
  return h("section.incident.tone-blocked", { "aria-label": "Hold", "data-key": label },
    icon("alert"),
    h("div.grow",
      h("h2", "A check holds ", datasetLink(dataset, partition)),
      h("p.message", reason[0].toUpperCase() + reason.slice(1)),
      h("p.muted", "Its descendants are blocked until it passes, or is accepted.")),
    acceptDatasetButton(dataset, partition));
}

export function placeOf({ dataset, partitions }) {
  const which = partitions.length > 1 ? counted(partitions.length, "partition") : partitions[0];
  return datasetLink(dataset, which);
}

export function resolveButton({ id, hold }) {
  const resolve = () => ask(`Resolve incident ${id}`, "Resolve", [
    hold && h("p", "What it blocked runs once, if it has anything to do."),
    textField("note", "What was done (optional)"),
  ], async (form) => {
    await post("incidents/resolve", { incident: id, note: form.get("note") });
    toast(`Resolved incident ${id}.`);
  });
  return mayOperate() && h("button.button", { onclick: resolve }, icon("check"), "Resolve");
}

export function openIncidentButton({ name, partitioning }) {
  const open = () => ask(`Open an incident on ${name}`, "Open incident", [
    textField("message", "What is wrong", { required: true }),
    partitioning && h("label.stacked", "Only these partitions (optional)",
      h("span.field", h("input", { name: "partition", placeholder: "2027-01-04, A..B or key=value" }))),
    h("label.check", h("input", { type: "checkbox", name: "hold" }),
      "Block its descendants until it is resolved"),
  ], async (form) => {
    const { id } = await post("incidents", {
      dataset: name,
      message: form.get("message"),
      hold: form.has("hold"),
      partition: form.getAll("partition").map((text) => text.trim()).filter(Boolean),
    });
    toast(`Opened incident ${id}.`);
  });
  return mayOperate() && h("button.button", { onclick: open }, icon("alert"), "Open incident");
}

function textField(name, title, attributes = {}) {
  return h("label.stacked", title,
    h("textarea", { name, rows: 3, maxlength: LONGEST_MESSAGE, autofocus: true, ...attributes }));
}

function ask(title, verb, fields, send) {
  const problem = h("p.problem", { role: "alert" });
  const submit = h("button.button.primary", { type: "submit" }, verb);

  async function onsubmit(event) {
    event.preventDefault();
    submit.disabled = true;
    try {
      await send(new FormData(event.target));
      dialog.close();
    } catch (error) {
      patch(problem, prose(error.message));
      submit.disabled = false;
    }
  }

  const dialog = showDialog(title, h("form.incident-form", { onsubmit },
    h("div.body", fields, problem),
    h("footer",
      h("button.button", { type: "button", onclick: () => dialog.close() }, "Back"), submit)));
}
