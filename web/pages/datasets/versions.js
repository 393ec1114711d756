// A dataset's versions, a page at a time, and their sizes.

import { get, getPage } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { counted, moment, size } from "../../lib/format.js";
import { median } from "../../lib/maths.js";
import { href } from "../../lib/router.js";
import { BarChart } from "../../ui/bar-chart.js";
import { facts, liveCard } from "../../ui/blocks.js";
import { pager, table } from "../../ui/tables.js";
import { jobLink, runLink, since } from "../../ui/text.js";
import { traceLink } from "./trace.js";

const PAGE_ROWS = 15;
const MOST_BARS = 100;

export function versionsCard(subject) {
  const { page, name, signal } = subject;
  const { element, draw } = liveCard("Versions");
  const before = () => Math.max(0, parseInt(page.params.get("before"), 10) || 0) || null;

  function turn(number) {
    page.setParams({ before: number <= subject.value.version ? number : null });
    refresh();
  }

  const refresh = subject.watch(async () => {
    if (subject.value.imported) return draw(null);
    const asked = { name, limit: PAGE_ROWS, cursor: before() };
    const { items, cursor } = await getPage("dataset/versions", asked, signal);
    draw(
      pager(
        ["Newer", before() && (() => turn(before() + PAGE_ROWS))],
        ["Older", cursor && (() => turn(Number(cursor)))]),
      items.length
        ? versionsTable(name, items)
        : h("p.empty", before() ? "There are none that old." : "No version yet."));
  }, { events: (event) => event.dataset === name && !before() });
  return element;
}

/** Newest first. */
export function versionsTable(name, versions, { partitions = true } = {}) {
  const has = (field) => versions.some((version) => version[field] != null);
  return h("div.scrolls", table([
    ["Version", ({ version }) => traceLink(name, version), ".numeric"],
    partitions && has("partition") && ["Partition", ({ partition }) => partition, ".numeric"],
    ["When", ({ at }) => since(at), ".numeric"],
    ["Made by", maker, ".clips"],
    has("size_bytes") && ["Size", ({ size_bytes: n }) => n != null && size(n), ".amount"],
    versions.some((version) => version.fingerprint) && ["Fingerprint", fingerprintOf, ".optional"],
  ], versions));
}

export function sizesCard(subject) {
  const { name, signal } = subject;
  const { element, draw } = liveCard("Size over time");
  const chart = new BarChart(signal);
  element.append(chart.element);
  subject.watch(async () => {
    if (subject.value.imported) return;
    const found = await get("dataset/versions", { name, limit: MOST_BARS }, signal);
    const bars = found.filter((version) => version.size_bytes != null).reverse().map(barOf);
    const typical = median(bars.map((bar) => bar.value));
    const last = counted(bars.length, "version");
    draw(null, bars.length > 1 && h("div.row.legend.above-chart",
      h("span", `Last ${last}`), h("span", h("span.median-key"), "Median", h("b", size(typical)))));
    chart.show({ label: `Size of the last ${last}`, bars, unit: "bytes", format: size, typical });
  }, { events: (event) => event.dataset === name });
  return element;
}

function fingerprintOf({ fingerprint }) {
  return fingerprint && h("code", { title: fingerprint }, fingerprint.slice(0, 8));
}

function maker({ run, job }) {
  if (run == null) return h("span.muted", h("span.optional", "A change from "), "outside");
  return [runLink(run), job && h("span.optional", " ", jobLink(job))];
}

function barOf({ version, partition, at, size_bytes: bytes, run, job }) {
  return {
    at,
    value: bytes,
    href: run && href("/run", { id: run }),
    details: () => [
      h("p.tip-title", h("b", `Version ${version}`)),
      facts([
        ["Partition", partition],
        ["When", moment(at)],
        ["Size", size(bytes)],
        ["Made by", run ? `run ${run}${job ? ` of ${job}` : ""}` : "a change from outside"],
      ]),
    ],
  };
}
