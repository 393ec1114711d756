// The column of names. It holds only the rows in sight, and moves in step with the canvas.

import { h, patch } from "../../lib/dom.js";
import { number } from "../../lib/format.js";
import { href } from "../../lib/router.js";
import { glyph } from "../../lib/states.js";
import { icon } from "../../ui/icons.js";
import { ROW_PX } from "./geometry.js";
import { tally } from "./rows.js";

export class Labels {
  #list = h("div.lane-list");
  #pin = h("div.lane-pin");
  element = h("div.lane-labels", this.#pin, this.#list);
  /** By key, each element and the row that it shows. */
  #shown = new Map();
  #pinned = null;
  #onToggle;

  constructor(onToggle) {
    this.#onToggle = onToggle;
  }

  /** `lookOf` gives a row's class. */
  update({ rows, scrollPx, pinned, lookOf }) {
    const shown = new Map();
    for (const { row, index } of rows) {
      const entry = this.#shown.get(row.key) ?? { element: h("div") };
      const className = `lane-label ${lookOf(row)}`;
      if (entry.row !== row) {
        patch(entry.element, this.#content(row));
        entry.element.style.top = `${index * ROW_PX}px`;
      }
      if (entry.element.className !== className) entry.element.className = className;
      shown.set(row.key, Object.assign(entry, { row }));
    }
    for (const [key, { element }] of this.#shown) if (!shown.has(key)) element.remove();
    // In the order of the rows, which is the order of tabbing.
    [...shown.values()].forEach(({ element }, i) => {
      const present = this.#list.children[i] ?? null;
      if (present !== element) this.#list.insertBefore(element, present);
    });
    this.#shown = shown;
    this.#list.style.translate = `0 ${-scrollPx}px`;
    if (pinned !== this.#pinned) patch(this.#pin, pinned && this.#content(pinned));
    this.#pinned = pinned;
  }

  #content(row) {
    return row.job ? jobLabel(row.job) : headerLabel(row, () => this.#onToggle(row));
  }
}

function jobLabel({ name, namespace, state, owner, reason, isExternal }) {
  const ownName = namespace ? name.slice(namespace.length + 1) : name;
  return h("div.lane-job",
    h("span", { title: `${state}: ${reason}` }, glyph(state)),
    h("a.name", { href: href("/job", { name }), title: name }, ownName),
    isExternal && h("span.lane-external", { title: "Run by another scheduler" }, "external"),
    h("span.owner.optional", { title: owner }, owner),
  );
}

function headerLabel(header, onclick) {
  const states = tally(header).map(([state, count]) =>
    h("span.tally", { title: `${number(count)} ${state}` }, glyph(state), number(count)));
  return h("button.lane-header", { onclick, "aria-expanded": !header.isCollapsed },
    icon(header.isCollapsed ? "right" : "down"),
    h("span.name", header.title),
    h("span.tallies", states),
  );
}
