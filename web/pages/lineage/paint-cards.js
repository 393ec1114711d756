// Nodes from near: square cards for jobs and round ones for data, with their handles.
// Those that are only imported have a broken outline.

import { fitted } from "../../lib/canvas.js";
import { bareName } from "../../lib/format.js";
import { drawGlyph, toneOf } from "../../lib/states.js";
import { colour, font } from "../../lib/theme.js";
import { TWO_LINES_ZOOM } from "./camera.js";
import { CARD, splitName } from "./graph.js";

const DOT = " · ";
const HANDLE_PX = 16;
const RADII = { job: 6, column: 13 };
const TINTED = new Set(["failed", "blocked", "running", "late"]);

export const SIDE_TOKENS = {
  up: "upstream", down: "downstream", both: "downstream", self: "accent",
};

/** How strongly a node is drawn, given what is selected and what the filters match. */
export function strengthOf(node, { family, matches }) {
  const isLit = (!family || family.has(node)) && (!matches || matches.has(node));
  return isLit || family?.get(node) === "self" ? 1 : node.state === "failed" ? 0.7 : 0.4;
}

export function paintCards(context, nodes, view) {
  const { zoom, box: { height } } = view.camera;
  context.textBaseline = "middle";
  const cards = nodes.map((node) => ({
    node,
    ...view.camera.toScreen(node),
    alpha: strengthOf(node, view) * (view.arriving.has(node) ? view.progress : 1),
  }));
  for (const card of cards) paintBox(context, card, view);
  const hasTwoLines = zoom >= TWO_LINES_ZOOM;
  const line = (sizePx, weight, token, dropPx, partsOf) =>
    paintLines(context, cards, { zoom, sizePx, weight, token, dropPx, partsOf });
  line(Math.max(10, 13 * zoom), 500, "text", hasTwoLines ? -0.19 * height : 0, titleOf);
  if (hasTwoLines) line(Math.max(9, 11 * zoom), 400, "text-muted", 0.22 * height, subtitleOf);
  context.globalAlpha = 1;
  paintHandles(context, handlesOf(nodes, view), false);
}

/** The buttons beside nodes that hide neighbours or have been expanded, as boxes on the screen. */
export function handlesOf(nodes, { camera, expanded }) {
  const hasHandle = (node, side) => node.hidden[side] || expanded[side].has(node.key);
  return nodes.flatMap((node) =>
    ["up", "down"]
      .filter((side) => hasHandle(node, side))
      .map((side) => handleOf(node, side, camera)));
}

function handleOf(node, side, camera) {
  const text = node.hidden[side] ? `+${node.hidden[side]}` : "−";
  const { x, y } = camera.toScreen(node);
  const width = Math.max(HANDLE_PX, 7 + 6 * text.length);
  // Where edges meet the card, it moves up to the corner to leave them in sight.
  const isAtCorner = node[side].length > 0;
  const reach = camera.box.width / 2 + (isAtCorner ? 0 : width / 2 + 2);
  const rise = isAtCorner ? Math.max(camera.box.height / 2 - 3, HANDLE_PX / 2 + 4) : 0;
  const middle = { x: side === "up" ? x - reach : x + reach, y: y - rise };
  return { node, side, text, ...middle, width, height: HANDLE_PX };
}

/** The outline of a node, so many pixels outside its box. */
export function traceNode(context, node, camera, outsetPx = 0) {
  const { x, y } = camera.toScreen(node);
  const width = camera.box.width + 2 * outsetPx;
  const height = camera.box.height + 2 * outsetPx;
  const radius = node.kind === "dataset" ? height / 2 : RADII[node.kind] * camera.zoom + outsetPx;
  context.beginPath();
  context.roundRect(x - width / 2, y - height / 2, width, height, radius);
}

function paintBox(context, { node, x, y, alpha }, { camera, family, graph }) {
  const [side, tone] = [family?.get(node), TINTED.has(node.state) && toneOf(node.state)];
  traceNode(context, node, camera);
  // A pale card still hides the edges behind it.
  context.globalAlpha = 1;
  context.fillStyle = colour("page");
  if (alpha < 1) context.fill();
  context.globalAlpha = alpha;
  context.fillStyle = colour(tone ? `${tone}-soft` : node.kind === "job" ? "raised" : "dataset");
  context.fill();
  const plain = node === graph.centre ? "text-muted" : "line-strong";
  context.strokeStyle = colour(SIDE_TOKENS[side] ?? (tone || plain));
  context.lineWidth = side === "self" || node === graph.centre ? 2 : 1;
  context.setLineDash(node.imported && !node.of && side !== "self" ? [3, 2] : []);
  context.stroke();
  context.setLineDash([]);
  const glyphX = x + (17 - CARD.width / 2) * camera.zoom + 1;
  drawGlyph(context, node.state, glyphX, y, Math.max(10, 15 * camera.zoom));
}

function paintLines(context, cards, { zoom, sizePx, weight, token, dropPx, partsOf }) {
  const insetPx = Math.max(15, 32 * zoom);
  const roomPx = (CARD.width - 6) * zoom - insetPx;
  // Measuring is slow, so a node keeps its text for as long as the room stays about the same.
  const halfEms = Math.floor((2 * roomPx) / sizePx);
  Object.assign(context, { font: font(sizePx, weight), fillStyle: colour(token) });
  for (const { node, x, y, alpha } of cards) {
    const [parts, kept] = [partsOf(node), (node.lines ??= {})[token]];
    const text = parts.join(DOT);
    if (kept?.text !== text || kept.halfEms !== halfEms) {
      const widthPx = (halfEms * sizePx) / 2;
      node.lines[token] = { text, halfEms, fitted: fittedParts(context, parts, widthPx) };
    }
    context.globalAlpha = alpha;
    const left = x - (CARD.width / 2) * zoom + insetPx;
    context.fillText(node.lines[token].fitted, left, y + dropPx + 0.5);
  }
}

/** Parts are left off the end whole, before the first is cut short. */
function fittedParts(context, parts, widthPx) {
  const text = parts.join(DOT);
  if (parts.length < 2) return fitted(context, text, widthPx);
  const fits = context.measureText(text).width <= widthPx;
  return fits ? text : fittedParts(context, parts.slice(0, -1), widthPx);
}

function titleOf(node) {
  return [node.column ?? (node.split ??= splitName(node.name)).title];
}

function subtitleOf({ kind, name, state, owner, number, imported, form, of, split }) {
  if (of) return [splitName(bareName(of)).title, owner].filter(Boolean);
  const version = kind === "dataset" && number && `v${number}`;
  const trouble = (state === "gone" || state === "late") && state;
  const { folder } = split;
  // Files often keep their name from stage to stage, and only the folder tells them apart.
  const isFile = kind === "dataset" && !name.includes("://");
  const stage = isFile && folder && `${folder.split("/").at(-1)}/`;
  const place = !isFile && folder && folder !== owner && `${folder}/`;
  return [trouble, stage, owner, version, form ?? imported, place].filter(Boolean);
}

export function paintHandles(context, handles, isHovered) {
  Object.assign(context, { font: font(10.5, 600), textAlign: "center", textBaseline: "middle" });
  context.lineWidth = 1;
  for (const { text, x, y, width, height } of handles) {
    context.beginPath();
    context.roundRect(x - width / 2, y - height / 2, width, height, height / 2);
    context.fillStyle = colour(isHovered ? "accent" : "accent-soft");
    context.strokeStyle = colour("accent");
    context.fill();
    context.stroke();
    context.fillStyle = colour(isHovered ? "on-accent" : "accent");
    context.fillText(text, x, y + 0.5);
  }
  context.textAlign = "start";
}
