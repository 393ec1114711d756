// What a dataset is, and what is wrong with it.

import { h } from "../../lib/dom.js";
import { moment, number, size } from "../../lib/format.js";
import { glyph } from "../../lib/states.js";
import { facts, liveCard } from "../../ui/blocks.js";
import { datasetLink, prose, since, snippet, stampFacts } from "../../ui/text.js";

export function aboutCard(subject) {
  const { element, draw } = liveCard("About");
  subject.follow((dataset) => draw(null, h("div.body", facts([
    ["Kind", (dataset.form ?? dataset.dataset_kind) + (dataset.source ? ", a source" : "")],
    ["Made by", [dataset.mode, dataset.type].filter(Boolean).join(" ")],
    ["Known from", dataset.imported],
    ["Found gone", dataset.gone_at && since(dataset.gone_at)],
    ["Version", dataset.version],
    ["Changed", dataset.changed_at && since(dataset.changed_at)],
    ["Fresh within", dataset.fresh_within],
    ["Fresh until", !dataset.late_since && dataset.fresh_until && moment(dataset.fresh_until)],
    ["Schema from", dataset.schema_from && datasetLink(dataset.schema_from)],
    ["Size", dataset.size_bytes != null && size(dataset.size_bytes)],
    ["Files", dataset.files != null && dataset.dataset_kind !== "file" && number(dataset.files)],
    ["Partitions", dataset.partitions != null && number(dataset.partitions)],
    ["Compared by", dataset.fingerprint === "mtime" && "size and time"],
    ["Settles for", dataset.settle],
    ["Done file", dataset.done_file && h("code", dataset.done_file)],
    ["Polled every", dataset.poll],
    ["Probe", dataset.probe && snippet(dataset.probe)],
    ["Probe query", dataset.probe_sql && snippet(dataset.probe_sql)],
    ...stampFacts(dataset.stamps),
  ])), dataset.imported && h("p.empty", "No job names it, so sched does not watch it.")));
  return element;
}

export function troubleCard(subject) {
  const { element, draw } = liveCard("Status");
  subject.follow((dataset) => {
    const trouble = troubleWith(dataset);
    draw(null,
      trouble && h("div.explanation", glyph(dataset.state), h("p.grow", prose(trouble))),
      dataset.late_since && h("div.explanation", glyph("late"), h("p.grow", lateness(dataset))));
  });
  return element;
}

function lateness({ late_since: at, fresh_within: within, changed_at: changedAt }) {
  const late = `It should change within ${within}, and has been late since ${moment(at)}. `;
  if (!changedAt) return `${late}No change has been seen yet.`;
  return [late, "It last changed ", since(changedAt), "."];
}

function troubleWith({ state, error, unsettled, version, source, form }) {
  if (state === "gone") {
    return `This ${form} was dropped from its database. What was known of it is kept, and the ` +
      "next import that finds it brings it back.";
  }
  if (state === "unreadable") return `It cannot be read: ${error}`;
  if (state === "changing") return `Its readers wait, because ${unsettled}.`;
  if (state !== "missing") return null;
  if (version) return `It is gone. Its last version was ${version}.`;
  return source ? "It has not been seen yet, and no job writes it." : "No run has written it yet.";
}
