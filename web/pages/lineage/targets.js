// What lies under a pointer.

import { least } from "../../lib/maths.js";
import { CARD_ZOOM } from "./camera.js";
import { handlesOf } from "./paint-cards.js";
import { edgeAt } from "./paint-edges.js";
import { nodesIn, sightOf } from "./paint.js";

/** How far from a mark or a handle a pointer may be, and still mean it. */
const REACH_PX = 6;

export function targetAt(point, view) {
  const { camera, graph, screen } = view;
  const sight = sightOf(...camera.cornersOf(screen));
  const nodes = nodesIn(sight, graph);
  const handles = camera.zoom >= CARD_ZOOM ? handlesOf(nodes, view) : [];
  const handle = handles.find((box) => distanceTo(box, point) <= REACH_PX);
  if (handle) return handle;
  const size = camera.box;
  // Among marks that lie closer than a pointer can tell apart, a failure is what is meant.
  const distance = (node) =>
    distanceTo({ ...camera.toScreen(node), ...size }, point) - REACH_PX * (node.state === "failed");
  const node = least(nodes, distance);
  if (node && distance(node) <= REACH_PX) return { node };
  return camera.zoom >= CARD_ZOOM ? { edge: edgeAt(point, REACH_PX, { ...view, sight }) } : {};
}

/** From a point to a box around `x` and `y`. */
export function distanceTo({ x, y, width, height }, point) {
  const outside = (gap, size) => Math.max(0, Math.abs(gap) - size / 2);
  return Math.hypot(outside(point.x - x, width), outside(point.y - y, height));
}
