// A dataset's columns, with descriptions that operators can edit, each leading to its lineage.

import { post } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { counted, number, wordsIn } from "../../lib/format.js";
import { href } from "../../lib/router.js";
import { mayOperate } from "../../lib/session.js";
import { liveCard } from "../../ui/blocks.js";
import { icon, iconButton } from "../../ui/icons.js";
import { descriptionEditor } from "../details/description-editor.js";

const FEWEST_FILTERED = 12;
const MOST_AT_FIRST = 300;

export function columnsCard(subject) {
  const { page } = subject;
  const { element, draw } = liveCard("Columns");
  let [edited, most, isPlaced] = [null, MOST_AT_FIRST, false];
  const rowOf = (path) => element.querySelector(`tr[data-key="${CSS.escape(path)}"]`);

  function edit(path) {
    const before = edited;
    edited = path;
    show();
    rowOf(path ?? before)?.querySelector(path ? "textarea" : "button").focus();
  }

  async function save(path, description) {
    await post("describe", { dataset: subject.name, column: path, description });
    const columns = subject.value.columns
      .map((column) => (column.path === path ? { ...column, description } : column));
    subject.update({ ...subject.value, columns });
  }

  function editing({ path, description: text }) {
    const [label, close] = [`Description of ${path}`, () => edit(null)];
    return {
      description: path === edited
        ? descriptionEditor({ text, label, rows: 2, close, save: (now) => save(path, now) })
        : text,
      button: mayOperate() && iconButton("edit", `Describe ${path}`, () => edit(path)),
    };
  }

  function filterField(text) {
    const oninput = ({ target }) => {
      page.setParams({ columns: target.value });
      show();
    };
    const label = "Filter columns";
    return h("label.field", icon("search"), h("input", {
      type: "search", placeholder: label, "aria-label": label, "data-filter": true, value: text,
      oninput,
    }));
  }

  function showAll() {
    most = Infinity;
    show();
  }

  function show() {
    const { columns, imported } = subject.value;
    if (!columns.length) {
      return draw(null, imported && h("p.empty", "No schema or lineage names any of its columns."));
    }
    const text = page.params.get("columns") ?? "";
    const found = matching(columns, text);
    const marked = called(found, page.params.get("column"));
    const shown = found.slice(0, Math.max(most, found.indexOf(marked) + MOST_AT_FIRST / 2));
    const share = text.trim() && `${number(found.length)} of `;
    draw(
      [
        h("span", share, counted(columns.length, "column")),
        (text || columns.length >= FEWEST_FILTERED) && filterField(text),
      ],
      found.length
        ? h("div.scrolls.columns-of", columnsTable(subject, shown, marked, editing))
        : h("p.empty", "No column matches."),
      shown.length < found.length &&
        h("p.empty", h("button.button", { onclick: showAll }, `Show all ${number(found.length)}`)));
    if (marked && !isPlaced) bringIntoView(rowOf(marked.path), page);
    isPlaced ||= Boolean(marked);
  }

  subject.follow(show);
  return element;
}

function columnsTable(subject, shown, marked, editing) {
  const has = (field) => subject.value.columns.some((column) => column[field]);
  const [isTyped, isDescribed] = [has("type"), has("description") || mayOperate()];
  const paths = new Set(shown.map(({ path }) => path));
  const heading = (title, classes = "") => h(`th${classes}`, { scope: "col" }, title);
  const row = (column) => {
    const { description, button } = editing(column);
    return h("tr", { "data-key": column.path, "aria-current": column === marked },
      h("td.path", nameOf(column.path, paths)),
      isTyped && h("td.type", column.type && h("code", column.type)),
      isDescribed && h("td.wraps", description),
      h("td.amount", button, lineageLink(subject.name, column.path)));
  };
  return h("table.table",
    h("thead", h("tr", heading("Name"), isTyped && heading("Type"),
      isDescribed && heading("Description", ".wraps"), heading(h("span.spoken", "Lineage")))),
    h("tbody", shown.map(row)));
}

/** Below its parents it goes by its last name alone. */
function nameOf(path, shownPaths) {
  const ends = [...path.matchAll(/\./g)].map(({ index }) => index)
    .filter((end) => shownPaths.has(path.slice(0, end)));
  if (!ends.length) return h("span.name", path);
  const start = ends.at(-1) + 1;
  return h("span.name.nested", { title: path, style: { "--depth": ends.length } },
    h("span.spoken", path.slice(0, start)), path.slice(start));
}

function lineageLink(dataset, path) {
  return h("a.follow", {
    href: href("/lineage", { name: `dataset:${dataset}`, column: path }),
    "aria-label": `Lineage of ${path}`,
  }, icon("lineage"), h("span.optional", "Lineage"));
}

function matching(columns, text) {
  const words = wordsIn(text);
  return columns.filter(({ path, type = "", description = "" }) => {
    const all = `${path} ${type} ${description}`.toLowerCase();
    return words.every((word) => all.includes(word));
  });
}

function called(columns, name) {
  return columns.find(({ path }) => path === name) ??
    columns.find(({ path }) => path.toLowerCase() === name?.toLowerCase());
}

/** The cards above it are still arriving, so it is held there until the user does anything. */
function bringIntoView(row, { root, signal }) {
  const growth = new ResizeObserver(() => row.scrollIntoView({ block: "center" }));
  const stop = () => growth.disconnect();
  requestAnimationFrame(() => signal.aborted || growth.observe(root.firstChild));
  signal.addEventListener("abort", stop);
  for (const type of ["wheel", "pointerdown", "keydown"]) addEventListener(type, stop, { signal });
}
