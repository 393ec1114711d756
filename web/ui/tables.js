// The small tables and lists inside cards.

import { h } from "../lib/dom.js";
import { number } from "../lib/format.js";
import { iconButton } from "./icons.js";

/** Each column is `[title, cell(item), classes]`, or false to leave it out. */
export function table(columns, items) {
  const shown = columns.filter(Boolean);
  const heading = ([title, , classes = ""]) => h(`th${classes}`, { scope: "col" }, title);
  const row = (item) =>
    h("tr", shown.map(([, cell, classes = ""]) => h(`td${classes}`, cell(item))));
  return h("table.table",
    h("thead", h("tr", shown.map(heading))),
    h("tbody", items.map(row)));
}

/** Each is `[name, go]`, without a `go` where there is no such page. */
export function pager(back, forth) {
  const button = (iconName, [name, go]) =>
    iconButton(iconName, name, go || null, { "aria-disabled": !go });
  return Boolean(back[1] || forth[1]) && [button("left", back), button("right", forth)];
}

/** The first few rows, and the others behind a line that opens them. */
export function folded(rows, most) {
  if (rows.length <= most + 1) return rows;
  const opener = h("summary", `${number(rows.length - most)} more`);
  return [rows.slice(0, most), h("details.fold", opener, rows.slice(most))];
}

/** A titled list of lines, unless there are none. */
export function group(title, lines, most = 8) {
  return lines.length > 0 && h("div.group", h("h3", title), folded(lines, most));
}
