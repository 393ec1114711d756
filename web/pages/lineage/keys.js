// The page's keys.

import { isShortcut } from "../../lib/dom.js";
import { Walker, entryOf } from "./walking.js";
import { SIDES } from "./words.js";

const ARROW_SIDES = { ArrowLeft: "up", ArrowRight: "down" };
const ARROW_WAYS = { ArrowUp: -1, ArrowDown: 1 };

const SHORTCUTS = [
  [["←", "→"], "Follow an edge upstream or downstream"],
  [["↑", "↓"], "Another branch, or the next in the column"],
  [["Shift", "←", "→"], "Expand or collapse that side"],
  [["Enter"], "The neighbourhood of the selection"],
  [["Esc"], "Select nothing"],
  [["c"], "Choose a job or dataset"],
  [["w"], "The whole graph"],
  [["[", "]"], "Less or more depth"],
  [["+", "-", "0"], "Zoom in, zoom out, fit"],
  [["Space"], "Play or pause"],
  [[",", "."], "The previous or next change"],
  [["i", "o"], "Narrow or widen the slider's range"],
  [["n"], "Now"],
];

export function listenForKeys(page, parts) {
  const [anywhere, walk] = [commands(parts), walking(parts)];
  const { scene, steering, clock } = parts;

  /** The arrows, Space and Enter mean something else on a control. */
  function actionFor({ key, target }) {
    const [isOnButton, node] = [target.closest("button, a"), steering.selected];
    if (key === " ") return !isOnButton && (() => clock.togglePlaying());
    if (key === "Enter") return !isOnButton && node && (() => steering.centreOn(node.key));
    if (key in ARROW_SIDES || key in ARROW_WAYS) return !target.closest("input") && walk;
    return anywhere[key];
  }

  page.shortcuts = SHORTCUTS;
  document.addEventListener("keydown", (event) => {
    if (!isShortcut(event)) return;
    const action = scene.graph && !document.querySelector(":popover-open") && actionFor(event);
    if (!action) return;
    event.preventDefault();
    action(event);
  }, { signal: page.signal });
}

function commands({ stage, steering, clock }) {
  return {
    c: () => steering.choose(),
    w: () => steering.centreOn(null),
    "[": () => steering.setDepth(steering.depth - 1),
    "]": () => steering.setDepth(steering.depth + 1),
    "+": () => stage.zoomIn(),
    "=": () => stage.zoomIn(),
    "-": () => stage.zoomOut(),
    0: () => stage.fit(),
    ",": () => clock.step("previous"),
    ".": () => clock.step("next"),
    i: () => clock.narrow(),
    o: () => clock.widen(),
    n: () => clock.goTo(null),
    Escape: () => steering.select(null),
  };
}

function walking({ scene, stage, steering, say }) {
  const walker = new Walker();
  return ({ key, shiftKey }) => {
    const [node, side] = [steering.selected, ARROW_SIDES[key]];
    if (!node) return steering.select(entryOf(scene.graph), { closely: !stage.showsCards });
    if (side && shiftKey) return steering.toggle(node, side);
    const way = ARROW_WAYS[key];
    const next = side ? walker.along(node, side) : walker.across(node, way, scene.graph);
    if (next) steering.select(next);
    else if (side && node.hidden[side]) say(`Shift and this arrow show what is ${SIDES[side]}.`);
    else if (side) say(`Nothing is ${SIDES[side]}.`);
  };
}
