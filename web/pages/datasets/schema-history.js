// How a dataset's columns have changed, and whom a breaking change hurts.

import { get, post } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { counted, number } from "../../lib/format.js";
import { isSchemaNews, rewires } from "../../lib/news.js";
import { href } from "../../lib/router.js";
import { mayOperate } from "../../lib/session.js";
import { complain, liveCard } from "../../ui/blocks.js";
import { groupLink } from "../../ui/groups.js";
import { icon } from "../../ui/icons.js";
import { folded, group, pager } from "../../ui/tables.js";
import { datasetLink, jobLink, prose, since } from "../../ui/text.js";

const PAGE_VERSIONS = 8;
const MOST_CHANGES = 10;
const MOST_LINES = 200;
const SOURCES = { data: "its data", inferred: "its data", sql: "a job’s SQL" };
const SIGNS = { added: "+", removed: "−" };

export function schemaHistoryCard(subject) {
  const { page, name: dataset, signal } = subject;
  const { element, draw } = liveCard("Schema history");
  const numberIn = (param) => parseInt(page.params.get(param), 10);

  function change(params) {
    page.setParams(params);
    refresh();
  }

  async function readAgain() {
    await post("schema/refresh", { dataset }).catch(complain);
    refresh();
  }

  const refresh = subject.watch(async () => {
    const upTo = numberIn("schemas_to") > 0 ? numberIn("schemas_to") : null;
    const asked = { dataset, limit: PAGE_VERSIONS, up_to: upTo };
    const { versions, error } = await get("schema/versions", asked, signal);
    const hasHistory = upTo || versions.length > 1;
    const opened = hasHistory && (page.params.has("schema")
      ? versions.find(({ version }) => version === numberIn("schema"))
      : versions[0]);
    const { impact } = opened?.breaking
      ? await get("schema", { dataset, version: opened.version, diff: true }, signal)
      : {};
    const [newest, oldest] = [versions[0]?.version, versions.at(-1)?.version];
    const turn = (to) => () => change({ schemas_to: to, schema: null });
    draw(
      pager(
        ["Newer", upTo && turn(upTo > newest ? null : upTo + PAGE_VERSIONS)],
        ["Older", oldest > 1 && versions.length === PAGE_VERSIONS && turn(oldest - 1)]),
      error && failure(error, readAgain),
      hasHistory && versions.map((each) => h("div.schema-version", { "data-key": each.version },
        line(each, each === opened, () => change({ schema: each === opened ? 0 : each.version })),
        each === opened && details(each, impact))));
  }, { events: (event) => event.dataset === dataset || rewires(event) || isSchemaNews(event) });
  return element;
}

function failure(error, readAgain) {
  return h("div.schema-failure.tone-outdated", icon("alert"),
    h("p.grow", h("b", "Its columns could not be read. "), prose(error)),
    mayOperate() && h("button.button", { onclick: readAgain }, "Read again"));
}

function line({ version, at, size, breaking, changes }, isOpen, onclick) {
  const kinds = [...Map.groupBy(changes, ({ kind }) => kind)]
    .map(([kind, some]) => (kind === "reordered" ? kind : `${some.length} ${kind}`));
  return h("button.line", { "aria-expanded": isOpen, onclick },
    icon("right"), h("span.name", `Version ${version}`),
    breaking && h("span.chip.tone-failed", "Breaking"),
    h("span.grow.gist", kinds.join(", ") || counted(size, "column")),
    h("span.muted", since(at)));
}

function details({ version, source, size, changes }, impact) {
  const origin = SOURCES[source] ?? `an import (${source})`;
  return h("div.schema-details",
    changes.length > 0 && h("div.schema-changes", folded(changes.map(changeLine), MOST_CHANGES)),
    impact && hurt(impact),
    h("p.muted", version === 1 && "The first that is known: ",
      `${counted(size, "column")}, from ${origin}.`,
      source === "inferred" && " Its types are inferred from the values."));
}

function changeLine({ kind, path, before, after, breaking }) {
  const tone = breaking ? "failed" : kind === "added" ? "ok" : "idle";
  const side = (text) => (kind === "retyped" || kind in SIGNS ? h("code", text) : text || "none");
  return h(`div.schema-change.tone-${tone}`,
    h("span.sign", { "aria-hidden": true }, SIGNS[kind] ?? "~"),
    h("span.name", path || "Order"),
    h("span.sides", kind in SIGNS ? side(before || after) : [side(before), " → ", side(after)]),
    h("span.effect", kind, breaking && h("span.spoken", ", breaking")));
}

function hurt({ columns, jobs, datasets, by_owner: byOwner, may_change: others }) {
  const lines = (names, glyph, link) => names.slice(0, MOST_LINES)
    .map((name) => h("div.line", icon(glyph), h("span.grow", link(name))));
  const part = (noun, names, glyph, link) =>
    group(counted(names.length, noun), lines(names, glyph, link), 5);
  const isAnyHurt = jobs.length + datasets.length > 0;
  return h("section.schema-hurt", { "aria-label": "Affected downstream" },
    h("h3", isAnyHurt ? "Affected downstream" : "Nothing downstream is known to use them."),
    isAnyHurt && h("div.parts",
      part("owner", Object.keys(byOwner), "user", (name) => groupLink("owner", name)),
      part("job", jobs, "job", (name) => jobLink(name)),
      part("dataset", datasets, "dataset", (name) => datasetLink(name)),
      part("column", columns, "column", (name) => columnLink(name, datasets))),
    others > 0 && h("p.muted",
      `${number(others)} more may be affected, if they filter or join on these columns.`));
}

/** A column's name begins with its dataset's, and both may have dots. */
function columnLink(name, datasets) {
  const dataset = datasets.findLast((each) => name.startsWith(`${each}.`));
  if (!dataset) return h("span.name", name);
  const column = name.slice(dataset.length + 1);
  return [
    h("a.name", { href: href("/dataset", { name: dataset, column }) }, column),
    h("span.muted", ` of ${dataset.split("/").at(-1) || dataset}`),
  ];
}
