// The canvas: what is on it, where the camera is, and how both move.

import { Surface } from "../../lib/canvas.js";
import { clamp, least } from "../../lib/maths.js";
import { onTheme } from "../../lib/theme.js";
import { CARD_ZOOM, Camera, TWO_LINES_ZOOM, middleOf } from "./camera.js";
import { paintFlashes, paintGraph, paintHover, sightOf } from "./paint.js";
import { Still } from "./still.js";
import { distanceTo, targetAt } from "./targets.js";

const GLIDE_MS = 320;
const REST_MS = 160;
/** With more nodes and edges than this, a picture stands in for the graph between changes. */
const CROWD = 400;
const ZOOM_STEP = 1.5;
const [LEGIBLE_ZOOM, OPENING_ZOOM, READING_ZOOM] = [0.42, 0.7, 0.85];
const FITTED = "fit";

const prefersStill = matchMedia("(prefers-reduced-motion: reduce)");

export class Stage {
  camera = new Camera();
  graph = null;
  /** Until someone moves the camera, it keeps the whole graph in view. */
  isFitted = true;
  /** What is picked out: `selected`, its `family`, the filters' `matches`, and so on. */
  #emphasis = { expanded: { up: new Set(), down: new Set() } };
  #wanted = null;
  #glide = null;
  #flashes = new Map();
  #hovered = {};
  #still = new Still();
  /** The timer that runs out once the camera has come to rest. */
  #resting = 0;
  #hasPainted = false;
  #room;
  #onMove;

  /** `room()` gives the size of what no panel covers, and `onMove()` hears of the camera. */
  constructor(signal, { room, onMove }) {
    this.surface = new Surface(signal, (context) => this.#paint(context), () => this.#resized());
    onTheme(() => this.#still.forget(), signal);
    this.#room = room;
    this.#onMove = onMove;
  }

  get showsCards() {
    return this.camera.zoom >= CARD_ZOOM;
  }

  /** For the address: the place in the middle of the screen and the zoom, unless it is fitted. */
  get viewpoint() {
    if (this.isFitted) return this.#isTooFar ? FITTED : null;
    const { x, y } = this.camera.toGraph(middleOf(this.surface));
    return [Math.round(x), Math.round(y), Number(this.camera.zoom.toPrecision(3))].join("_");
  }

  /** It takes effect with the next graph that is shown. */
  set viewpoint(text) {
    const [x, y, zoom] = (text ?? "").split("_").map(Number);
    this.isFitted = !(Number.isFinite(x + y) && zoom > 0);
    this.#wanted = text === FITTED ? null : { place: { x, y }, zoom };
  }

  /** Nodes glide from where they were. The anchor, or else one near the middle, stays in place. */
  show(graph, anchorKey) {
    if (graph === this.graph && !this.#wanted) return;
    const before = this.#screenPoints();
    const stays = before.has(anchorKey) && graph.byKey.has(anchorKey);
    const anchor = graph.byKey.get(stays ? anchorKey : this.#middlemost(before, graph));
    this.graph = graph;
    this.#flashes.clear();
    this.#hovered = {};
    this.camera.measure(graph.size, this.surface);
    this.isFitted ||= !anchor && !this.#wanted;
    if (!this.isFitted && !this.#wanted) this.camera.pin(anchor.home, before.get(anchor.key));
    else this.#aim();
    this.#glideFrom(before, before.get(anchorKey));
    if (!this.#wanted) this.#onMove();
  }

  emphasise(changes) {
    Object.assign(this.#emphasis, changes);
    this.#still.spoil();
    this.surface.redraw();
  }

  hover(target) {
    this.#hovered = target;
    this.surface.redraw();
  }

  flash(node, token) {
    this.#flashes.set(node, { at: performance.now(), token });
    this.surface.redraw();
  }

  /** Move the camera, with a function that is given it. */
  move(change) {
    change(this.camera);
    this.isFitted = false;
    clearTimeout(this.#resting);
    this.#resting = setTimeout(() => {
      this.#resting = 0;
      this.surface.redraw();
    }, REST_MS);
    this.surface.redraw();
    this.#onMove();
  }

  zoomBy(factor, point = middleOf(this.#room())) {
    this.move((camera) => camera.zoomBy(factor, point));
  }

  zoomIn() {
    this.zoomBy(ZOOM_STEP);
  }

  zoomOut() {
    this.zoomBy(1 / ZOOM_STEP);
  }

  fit() {
    const before = this.#screenPoints();
    this.isFitted = true;
    this.camera.fit(this.#room());
    this.#glideFrom(before);
    this.#onMove();
  }

  /** Pan as little as it takes to have all of a node in view, or with `closely` go right to it. */
  reveal(node, { closely = false } = {}) {
    const [room, before] = [this.#room(), this.#screenPoints()];
    const { x, y } = this.camera.toScreen(node.home);
    const inside = (px, size, length) => {
      const margin = Math.min(size / 2 + 24, length / 2);
      return clamp(px, margin, length - margin);
    };
    const { box, zoom } = this.camera;
    const point = closely ? middleOf(room) : {
      x: inside(x, box.width, room.width),
      y: inside(y, box.height, room.height),
    };
    if (!closely && point.x === x && point.y === y) return;
    const closer = closely ? Math.max(zoom, READING_ZOOM) : zoom;
    this.move((camera) => camera.pin(node.home, point, closer));
    this.#glideFrom(before);
  }

  /** The `{node, side}` of a handle, the `{node}` alone, an `{edge}`, or nothing. */
  targetAt(point) {
    const { graph, camera, surface: screen } = this;
    return graph ? targetAt(point, { ...this.#emphasis, graph, camera, screen }) : {};
  }

  get #isCrowded() {
    return !this.#glide && this.graph.nodes.length + this.graph.edges.length > CROWD;
  }

  #screenPoints() {
    const nodes = this.surface.width ? (this.graph?.nodes ?? []) : [];
    return new Map(nodes.map((node) => [node.key, this.camera.toScreen(node)]));
  }

  #middlemost(points, graph) {
    const middle = { ...middleOf(this.#room()), width: 0, height: 0 };
    const staying = [...points.keys()].filter((key) => graph.byKey.has(key));
    return least(staying, (key) => distanceTo(middle, points.get(key)));
  }

  /** New nodes come out of `source`, if there is one. */
  #glideFrom(points, source) {
    const starts = this.graph.drawn.map((node) => {
      const point = points.get(node.key) ?? source;
      return point ? this.camera.toGraph(point) : node.home;
    });
    const arriving = new Set(this.graph.nodes.filter((node) => !points.has(node.key)));
    const isAtOnce = prefersStill.matches || !points.size;
    this.#glide = { starts, arriving, at: isAtOnce ? -GLIDE_MS : performance.now() };
    this.#advance();
    this.surface.redraw();
  }

  /** Returns how far the glide has come, from 0 to 1. */
  #advance() {
    if (!this.#glide) return 1;
    const { starts, at } = this.#glide;
    const left = Math.max(0, 1 - (performance.now() - at) / GLIDE_MS) ** 3;
    this.graph.drawn.forEach((node, i) => {
      node.x = node.home.x + (starts[i].x - node.home.x) * left;
      node.y = node.home.y + (starts[i].y - node.home.y) * left;
    });
    if (!left) this.#glide = null;
    this.#still.forget();
    return 1 - left;
  }

  #resized() {
    if (!this.graph) return;
    this.camera.measure(this.graph.size, this.surface);
    this.#aim();
  }

  #aim() {
    if (!this.surface.width) return;
    const [{ camera }, wanted] = [this, this.#wanted];
    if (this.isFitted) camera.fit(this.#room());
    else if (wanted) camera.pin(wanted.place, middleOf(this.surface), wanted.zoom);
    if (wanted && this.isFitted && this.#isTooFar) {
      camera.pin(this.graph.centre.home, middleOf(this.#room()), OPENING_ZOOM);
      this.isFitted = false;
    }
    this.#wanted = null;
  }

  /** A neighbourhood opens where its names can be read, even if it does not all fit then. */
  get #isTooFar() {
    const centre = this.graph?.centre;
    // A column's name says little without its table's, which is on the second line.
    return Boolean(centre) && this.camera.zoom < (centre.of ? TWO_LINES_ZOOM : LEGIBLE_ZOOM);
  }

  #paint(context) {
    const { camera, graph } = this;
    if (!graph) return;
    const [progress, screen] = [this.#advance(), this.surface];
    const arriving = this.#glide?.arriving ?? new Set();
    const view = { ...this.#emphasis, graph, camera, screen, progress, arriving };
    if (this.#isCrowded) this.#still.paint(context, view, this.#resting !== 0);
    else paintGraph(context, { ...view, sight: sightOf(...camera.cornersOf(screen)) });
    if (this.#hovered.node || this.#hovered.edge) paintHover(context, this.#hovered, view);
    paintFlashes(context, this.#flashes, camera);
    if (this.#glide || this.#flashes.size) this.surface.redraw();
    if (!this.#hasPainted) performance.mark("usable");
    this.#hasPainted = true;
  }
}
