// Moving between runs and lanes, and through time, from the keyboard.

import { isShortcut } from "../../lib/dom.js";
import { clamp, least, outside } from "../../lib/maths.js";
import { href, navigate } from "../../lib/router.js";
import { spokenBar, spokenRow } from "./describe.js";
import { isExternal } from "./external.js";
import { endOf, isInSight } from "./geometry.js";

export const SHORTCUTS = [
  [["←", "→"], "The run before or after"],
  [["↑", "↓"], "The lane above or below"],
  [["Home", "End"], "The first or last lane"],
  [["Enter"], "Open the run, or fold the namespace"],
  [["Shift", "←", "→"], "Pan"],
  [["+", "−"], "Zoom, as does Ctrl with the wheel"],
  [["0"], "Fit the chain, or all runs"],
  [["z"], "Zoom to the run"],
  [["n"], "Follow now"],
  [["c"], "Show only the chain"],
  [["Esc"], "Select nothing"],
];

export function listenForKeys(signal, chart, actions) {
  const { view, selection } = chart;
  const cursor = new Cursor(chart, actions);
  const anywhere = {
    "+": () => view.zoom(2),
    "=": () => view.zoom(2),
    "-": () => view.zoom(0.5),
    0: actions.fit,
    z: () => selection.bar && view.fit(selection.bar.queued, endOf(selection.bar), 0.25),
    n: actions.toggleFollowing,
    c: actions.toggleChain,
    Escape: () => actions.select(null),
  };
  const onCanvas = {
    ArrowLeft: (event) => (event.shiftKey ? view.pan(view.widthPx / 5) : cursor.sideways(-1)),
    ArrowRight: (event) => (event.shiftKey ? view.pan(-view.widthPx / 5) : cursor.sideways(1)),
    ArrowUp: () => cursor.down(-1),
    ArrowDown: () => cursor.down(1),
    PageUp: () => cursor.down(-chart.pageRows),
    PageDown: () => cursor.down(chart.pageRows),
    Home: () => cursor.goTo(0),
    End: () => cursor.goTo(Infinity),
    Enter: () => cursor.open(),
  };
  document.addEventListener("keydown", (event) => {
    if (!isShortcut(event) || document.querySelector(":popover-open")) return;
    const isOnCanvas = event.target.matches("body, main, canvas");
    const action = anywhere[event.key] ?? (isOnCanvas && onCanvas[event.key]);
    if (!action) return;
    event.preventDefault();
    action(event);
  }, { signal });
}

class Cursor {
  constructor(chart, actions) {
    Object.assign(this, { chart, actions });
  }

  get #row() {
    return this.chart.rows.all[this.chart.rows.indexOf(this.chart.cursor)];
  }

  down(count) {
    const { rows, cursor, topIndex } = this.chart;
    const firstLane = topIndex + (rows.all[topIndex]?.job ? 0 : 1);
    this.goTo(this.#row ? rows.indexOf(cursor) + count : firstLane);
  }

  /** To the run there that is nearest in time to the selected one. */
  goTo(index) {
    const { rows, view, selection } = this.chart;
    const row = rows.all[clamp(index, 0, rows.all.length - 1)];
    if (!row) return;
    const time = selection.bar?.start ?? view.to;
    const inSight = this.#barsOf(row).filter((bar) => isInSight(bar, view));
    const bar = least(inSight, (each) => outside(time, each.start, endOf(each)));
    if (bar) this.#select(bar);
    else this.actions.announce(spokenRow(row));
    this.chart.cursor = row.key;
    this.chart.reveal(row.key);
  }

  sideways(direction) {
    const { view, selection } = this.chart;
    const row = this.#row;
    if (!row) return this.down(0);
    if (!row.job) return row.isCollapsed === direction > 0 && this.open();
    const bars = this.#barsOf(row);
    const here = selection.bar?.job === row.key && isInSight(selection.bar, view) && selection.bar;
    const place = here ? bars.findIndex((bar) => bar.id === here.id) : -1;
    const time = here ? here.start : direction > 0 ? view.from : view.to;
    const beyond = direction > 0
      ? bars.find((bar) => bar.start > time)
      : bars.findLast((bar) => endOf(bar) < time);
    const next = place < 0 ? beyond : bars[place + direction];
    if (next) return this.#select(next);
    view.pan((-direction * view.widthPx) / 2);
    const which = direction > 0 ? "later" : "earlier";
    this.actions.announce(`No ${which} run nearby. The view has moved.`);
  }

  open() {
    const { selection } = this.chart;
    if (this.#row && !this.#row.job) {
      this.actions.toggle(this.#row);
      this.actions.announce(spokenRow(this.#row));
    } else if (selection.id && !isExternal(selection.id)) {
      navigate(href("/run", { id: selection.id }));
    }
  }

  #barsOf(row) {
    return this.chart.lanes.get(row.key)?.bars ?? [];
  }

  #select(bar) {
    this.actions.select(bar);
    this.actions.announce(spokenBar(bar));
    this.chart.view.reveal(bar.start, endOf(bar));
  }
}
