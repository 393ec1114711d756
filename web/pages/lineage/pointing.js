// What the mouse, the wheel and fingers do on the graph.

import { h } from "../../lib/dom.js";
import { counted } from "../../lib/format.js";
import { listenForGestures } from "../../lib/gestures.js";
import { clamp } from "../../lib/maths.js";
import { badge } from "../../lib/states.js";
import { hideTooltip, showTooltip } from "../../ui/tooltip.js";
import { SIDES, labelOf, stateWords } from "./words.js";

/** The zoom by which a turn of the wheel, or a pinch on a touchpad, is to be answered. */
export function wheelFactor({ deltaY, deltaMode, ctrlKey }) {
  const px = deltaY * (deltaMode ? 30 : 1) * (ctrlKey ? 4 : 1);
  return Math.exp(-clamp(px, -160, 160) / 400);
}

export function listenForPointing(stage, steering) {
  const { surface } = stage;
  let hovered = {};

  function hover(point, event) {
    const target = point && event.pointerType !== "touch" ? stage.targetAt(point) : {};
    if (target.node) showTooltip(event, target.side ? aboutHandle(target) : aboutNode(target.node));
    else if (target.edge) showTooltip(event, aboutEdge(target.edge));
    else hideTooltip();
    if (["node", "side", "edge"].every((part) => target[part] === hovered[part])) return;
    hovered = target;
    surface.element.classList.toggle("pointing", Boolean(target.node));
    stage.hover(target);
  }

  listenForGestures(surface, {
    onPan: (dx, dy) => stage.move((camera) => camera.pan(dx, dy)),
    onPinch: (factor, point) => stage.zoomBy(factor, point),
    onHover: hover,
    onTap: (point) => {
      const { node, side } = stage.targetAt(point);
      hover(null);
      if (side) steering.toggle(node, side);
      else steering.select(node);
    },
  });
  surface.element.ondblclick = (event) => {
    const { node, side } = stage.targetAt(surface.pointOf(event));
    if (node && !side) steering.centreOn(node.key);
  };
  surface.element.addEventListener("wheel", (event) => {
    event.preventDefault();
    hover(null);
    const isSideways = Math.abs(event.deltaX) > Math.abs(event.deltaY);
    if (isSideways) stage.move((camera) => camera.pan(-event.deltaX, 0));
    else stage.zoomBy(wheelFactor(event), surface.pointOf(event));
  }, { passive: false });
}

function aboutNode(node) {
  return [
    h("p.name", node.name),
    h("p.row",
      !node.of && badge(node.state, stateWords(node)),
      h("span.muted", node.owner ? `${node.kind} of ${node.owner}` : node.kind)),
  ];
}

function aboutEdge({ start, end, source, role }) {
  return [
    h("p", h("span.name", labelOf(start)), " → ", h("span.name", labelOf(end))),
    h("p", h("span.muted", "Known from "), source,
      role === "overlap" && h("span.muted", ", by a name that shares its data")),
  ];
}

function aboutHandle({ node, side }) {
  const [count, word] = [node.hidden[side], SIDES[side]];
  return count ? `Show ${counted(count, "more neighbour")} ${word}` : `Collapse ${word}`;
}
