// Partitions with free keys, a page at a time: all of them, or those of the picked periods.

import { getPage } from "../../lib/api.js";
import { h, patch } from "../../lib/dom.js";
import { badge } from "../../lib/states.js";
import { icon } from "../../ui/icons.js";
import { pager, table } from "../../ui/tables.js";

const PAGE_ROWS = 10;

/** `columns` are `[title, cell(partition), classes]`, and follow its name and its state. */
export function keyList(subject, choice, { changes, columns }) {
  const { page, kind, name, signal } = subject;
  const [rows, turning] = [h("div.scrolls"), h("div.row")];
  const skipped = () => Math.max(0, parseInt(page.params.get("skip"), 10) || 0);
  const field = h("input", {
    type: "search",
    maxlength: 200,
    value: page.params.get("q"),
    placeholder: `Find a ${choice.keys.join(" or ")}`,
    "aria-label": "Find a partition",
    "data-filter": true,
    oninput: () => go({ q: field.value, skip: null }),
  });
  const element = h("div.key-list", { hidden: true },
    h("div.row.bar", h("label.field", icon("search"), field), turning), rows);
  let found = [];
  let periodsShown = String(choice.periods);

  function go(params) {
    page.setParams(params);
    refresh();
  }

  function draw() {
    const pick = ({ partition }) => h("button.link.name", {
      "aria-pressed": partition === choice.partition, onclick: () => choice.set(partition),
    }, partition);
    const all = [["Partition", pick, ".clips"], ["State", ({ state }) => badge(state)], ...columns];
    const none = h("p.empty", field.value ? "None matches." : "There are none.");
    patch(rows, found.length ? table(all, found) : none);
  }

  const refresh = subject.watch(async () => {
    element.hidden = Boolean(choice.grain) && !choice.periods;
    if (element.hidden) return;
    const [from, to] = choice.periods?.map(choice.grain.text) ?? [];
    const asked = { name, from, to, q: field.value, limit: PAGE_ROWS, cursor: skipped() };
    const { items, cursor } = await getPage(`${kind}/partitions`, asked, signal);
    found = items;
    draw();
    patch(turning, pager(
      ["Previous", skipped() > 0 && (() => go({ skip: Math.max(0, skipped() - PAGE_ROWS) }))],
      ["Next", cursor && (() => go({ skip: cursor }))]));
  }, changes);
  choice.follow(() => {
    if (periodsShown === String(choice.periods)) return draw();
    periodsShown = String(choice.periods);
    go({ skip: null });
  });
  return element;
}
