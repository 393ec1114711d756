// Banners for incidents and held data, and an incident's dialogs. A viewer gets no buttons.

import { post } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { capitalised, counted } from "../lib/format.js";
import { mayOperate } from "../lib/session.js";
import { acceptDatasetButton } from "./actions.js";
import { lineField, showForm, textField } from "./dialog.js";
import { icon } from "./icons.js";
import { datasetLink, since } from "./text.js";
import { toast } from "./toast.js";

const MESSAGE = { maxlength: 2000, autofocus: true };

export function incidentBanner(incident, { upstream = false } = {}) {
  const { id, hold, message, opened_by: author, opened_at: at } = incident;
  return h(`section.incident.tone-${hold ? "blocked" : "outdated"}`,
    { "aria-label": `Incident ${id}`, "data-key": id },
    icon("alert"),
    h("div.grow",
      h("h2", `Incident ${id}${upstream ? " upstream," : ""} on `, placeOf(incident)),
      h("p.message", message),
      h("p.muted", "Opened by ", h("bdi", author), " ", since(at), ". ",
        hold ? "Its descendants are blocked until it is resolved." : "It blocks nothing.")),
    resolveButton(incident));
}

export function checkBanner({ label, dataset, partition, reason }) {
  return h("section.incident.tone-blocked", { "aria-label": "Hold", "data-key": label },
    icon("alert"),
    h("div.grow",
      h("h2", "A check holds ", datasetLink(dataset, partition)),
      h("p.message", capitalised(reason)),
      h("p.muted", "Its descendants are blocked until it passes, or is accepted.")),
    acceptDatasetButton(dataset, partition));
}

export function placeOf({ dataset, partitions }) {
  const which = partitions.length > 1 ? counted(partitions.length, "partition") : partitions[0];
  return datasetLink(dataset, which);
}

export function resolveButton({ id, hold }) {
  const resolve = () => showForm(`Resolve incident ${id}`, "Resolve", [
    hold && h("p", "What it blocked runs once, if it has anything to do."),
    textField("note", "What was done (optional)", MESSAGE),
  ], async (form) => {
    await post("incidents/resolve", { incident: id, note: form.get("note") });
    toast(`Resolved incident ${id}.`);
  });
  return mayOperate() && h("button.button", { onclick: resolve }, icon("check"), "Resolve");
}

export function openIncidentButton({ name, partitioning }) {
  const open = () => showForm(`Open an incident on ${name}`, "Open incident", [
    textField("message", "What is wrong", { ...MESSAGE, required: true }),
    partitioning && lineField("partition", "Only these partitions (optional)",
      { placeholder: "2027-01-04, A..B or key=value" }),
    h("label.checkbox", h("input", { type: "checkbox", name: "hold" }),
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
