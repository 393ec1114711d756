// A sortable table that keeps only the rows in view in the document.

import { h, isModified, isTyping, onResize, patch } from "../lib/dom.js";
import { clamp } from "../lib/maths.js";
import { navigate } from "../lib/router.js";
import { icon } from "./icons.js";

const ROW_PX = 34;
const SPARE_ROWS = 8;
const collator = new Intl.Collator("en", { numeric: true });

/** By address: where each table was left, so that Back returns there. */
const places = new Map();

export const TABLE_SHORTCUTS = [
  [["j"], "Next row"],
  [["k"], "Previous row"],
  [["Enter"], "Open it"],
];

/**
 * Each column is `{name, title, classes, cell(item), order(item), descending}`, and takes its
 * width from the class `column-NAME`. Items have a `name`. The order is the page's `sort`, with
 * a minus for backwards. Without one, the items stay as `show` was given them.
 */
export class VirtualTable {
  #items = [];
  #sorted = [];
  #activeName = null;
  #frame = 0;
  #head = h("div.table-row.head", { role: "row", "aria-rowindex": 1 });
  #rows = h("div", { role: "rowgroup" });
  #space = h("div", this.#rows);

  constructor(page, { label, columns, hrefOf }) {
    Object.assign(this, { page, columns, hrefOf });
    this.element = h("div.virtual-table", {
      role: "grid", tabindex: 0, "aria-label": label, onscroll: () => this.#drawSoon(),
    }, this.#head, this.#space);
    onResize(this.element, () => this.#drawSoon(), page.signal);
    document.addEventListener("keydown", (event) => this.#onKey(event), { signal: page.signal });
    page.signal.addEventListener("abort", () => {
      places.set(this.#address, [this.element.scrollTop, this.#activeName]);
    });
  }

  show(items) {
    const isFirst = !this.#items.length;
    this.#items = items;
    this.#sorted = sorted(items, ...this.#order);
    this.element.ariaRowCount = items.length + 1;
    this.#space.style.height = `${items.length * ROW_PX}px`;
    const place = isFirst && places.get(this.#address);
    if (place) [this.element.scrollTop, this.#activeName] = place;
    patch(this.#head, this.columns.map((column) => this.#heading(column)));
    this.#draw();
  }

  get #address() {
    return `${this.page.path}?${this.page.params}`;
  }

  get #order() {
    const sort = this.page.params.get("sort") ?? "";
    const column = this.columns.find(({ name, order }) => order && name === sort.replace(/^-/, ""));
    return [column, sort.startsWith("-")];
  }

  #heading(column) {
    const [chosen, isBackwards] = this.#order;
    const isChosen = chosen === column;
    const sortByIt = () => {
      const [first, second] = column.descending ? ["-", ""] : ["", "-"];
      const cycle = [first + column.name, second + column.name, null];
      const next = cycle[isChosen ? cycle.indexOf(this.page.params.get("sort")) + 1 : 0];
      this.page.setParams({ sort: next });
      this.element.scrollTop = 0;
      this.show(this.#items);
    };
    const arrow = icon(isBackwards ? "down" : "up");
    const direction = isChosen ? (isBackwards ? "descending" : "ascending") : null;
    return h(selectorOf(column), { role: "columnheader", "aria-sort": direction },
      column.order
        ? h("button", { onclick: sortByIt }, column.title, isChosen && arrow)
        : column.title);
  }

  #drawSoon() {
    this.#frame ||= requestAnimationFrame(() => {
      this.#frame = 0;
      this.#draw();
    });
  }

  #draw() {
    const { scrollTop, clientHeight } = this.element;
    const first = Math.max(0, Math.floor(scrollTop / ROW_PX) - SPARE_ROWS);
    const end = Math.ceil((scrollTop + clientHeight) / ROW_PX) + SPARE_ROWS;
    const shown = this.#sorted.slice(first, end);
    this.#rows.style.translate = `0 ${first * ROW_PX}px`;
    patch(this.#rows, shown.map((item, i) => this.#row(item, first + i)));
    // The table is one stop for Tab, and the arrow keys go on from there.
    for (const link of this.#rows.querySelectorAll("a")) link.tabIndex = -1;
    this.element.ariaActiveDescendantElement = this.#rows.querySelector("[aria-selected=true]");
  }

  #row(item, position) {
    const open = (event) => {
      this.#activeName = item.name;
      if (!event.target.closest("a") && !getSelection().toString()) navigate(this.hrefOf(item));
    };
    return h("div.table-row", {
      role: "row",
      "aria-rowindex": position + 2,
      "aria-selected": item.name === this.#activeName,
      onclick: open,
    }, this.columns.map((each) => h(selectorOf(each), { role: "gridcell" }, each.cell(item))));
  }

  #onKey(event) {
    const isLeavingFilter = event.key === "ArrowDown" && event.target.matches("[data-filter]");
    if ((isTyping(event) && !isLeavingFilter) || isModified(event) || !this.#sorted.length) return;
    const position = this.#sorted.findIndex(({ name }) => name === this.#activeName);
    if (event.key === "Enter" && event.target === this.element && position >= 0) {
      navigate(this.hrefOf(this.#sorted[position]));
    }
    const pageRows = Math.floor(this.element.clientHeight / ROW_PX) - 1;
    const step = {
      j: 1, ArrowDown: 1, k: -1, ArrowUp: -1,
      PageDown: pageRows, PageUp: -pageRows, End: Infinity, Home: -Infinity,
    }[event.key];
    if (!step) return;
    event.preventDefault();
    this.#activate(clamp(position + step, 0, this.#sorted.length - 1));
  }

  #activate(position) {
    const { element } = this;
    this.#activeName = this.#sorted[position].name;
    const lowest = (position + 1) * ROW_PX + this.#head.offsetHeight - element.clientHeight;
    element.scrollTop = Math.min(position * ROW_PX, Math.max(element.scrollTop, lowest));
    element.focus();
    this.#draw();
  }
}

function selectorOf({ name, classes = "" }) {
  return `div.column-${name}${classes}`;
}

/** Items without a value come last either way. */
function sorted(items, column, isBackwards) {
  if (!column) return items;
  const compare = (a, b) => (typeof a === "string" ? collator.compare(a, b) : a - b);
  const sign = isBackwards ? -1 : 1;
  return items
    .map((item) => [column.order(item), item])
    .sort(([a], [b]) => (a == null || b == null ? (a == null) - (b == null) : sign * compare(a, b)))
    .map(([, item]) => item);
}
