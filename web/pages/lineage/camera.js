// Which part of the graph is on the screen, and how large.

import { clamp } from "../../lib/maths.js";
import { CARD } from "./graph.js";

/** From this zoom on, nodes are cards. Below it they are marks. */
export const CARD_ZOOM = 0.36;

/** From this one on, cards have a second line, and are tall enough for it. */
export const TWO_LINES_ZOOM = 0.51;

const TWO_LINES_PX = 27;
const CLOSEST = 2;
const CLOSEST_FIT = 1.1;
const MARGIN_PX = { x: 36, y: 50 };

/**
 * From afar, an axis stops shrinking once the graph fits along it. A graph of 20 columns and 500
 * rows then fills the screen, where it would otherwise be a sliver.
 */
export class Camera {
  zoom = 1;
  scale = { x: 1, y: 1 };
  /** Where the graph's origin is on the screen. */
  origin = { x: 0, y: 0 };
  #size = { x: 0, y: 0 };
  #fitting = { x: 1, y: 1 };

  /** Take up the size of a graph, and that of the screen. */
  measure(size, room) {
    this.#size = size;
    this.#fitting = this.#scalesToFit(room);
    this.#setZoom(this.zoom);
  }

  /** The size of a node on the screen. */
  get box() {
    const width = CARD.width * this.scale.x;
    const height = Math.min(CARD.height * this.scale.y, Math.max(width / 3, 8));
    return { width, height: this.zoom < TWO_LINES_ZOOM ? height : Math.max(height, TWO_LINES_PX) };
  }

  toScreen({ x, y }) {
    return { x: x * this.scale.x + this.origin.x, y: y * this.scale.y + this.origin.y };
  }

  toGraph({ x, y }) {
    return { x: (x - this.origin.x) / this.scale.x, y: (y - this.origin.y) / this.scale.y };
  }

  /** The places at the top left and the bottom right of the screen. */
  cornersOf({ width, height }) {
    return [this.toGraph({ x: 0, y: 0 }), this.toGraph({ x: width, y: height })];
  }

  /** Put a place in the graph at a point of the screen. */
  pin(place, point, zoom = this.zoom) {
    this.#setZoom(zoom);
    this.origin = { x: point.x - place.x * this.scale.x, y: point.y - place.y * this.scale.y };
  }

  pan(dx, dy) {
    this.origin = { x: this.origin.x + dx, y: this.origin.y + dy };
  }

  zoomBy(factor, point) {
    const furthest = Math.min(this.#fitting.x, this.#fitting.y, CARD_ZOOM, this.zoom);
    this.pin(this.toGraph(point), point, clamp(this.zoom * factor, furthest, CLOSEST));
  }

  fit(room) {
    this.#fitting = this.#scalesToFit(room);
    const zoom = Math.min(this.#fitting.x, this.#fitting.y, CLOSEST_FIT);
    this.pin({ x: this.#size.x / 2, y: this.#size.y / 2 }, middleOf(room), zoom);
  }

  #setZoom(zoom) {
    this.zoom = Math.min(zoom, CLOSEST);
    const along = (axis) => Math.max(this.zoom, Math.min(this.#fitting[axis], CARD_ZOOM));
    this.scale = { x: along("x"), y: along("y") };
  }

  #scalesToFit({ width, height }) {
    const inside = (px, marginPx) => Math.max(px - 2 * marginPx, px * 0.8, 1);
    return {
      x: inside(width, MARGIN_PX.x) / (this.#size.x + CARD.width),
      y: inside(height, MARGIN_PX.y) / (this.#size.y + CARD.height),
    };
  }
}

export function middleOf({ width, height }) {
  return { x: width / 2, y: height / 2 };
}
