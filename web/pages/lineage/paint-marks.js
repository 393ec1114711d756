// Nodes from afar: small bars, with glyphs and names for the few that must not be missed.

import { fitted } from "../../lib/canvas.js";
import { drawGlyph, toneOf } from "../../lib/states.js";
import { colour, font } from "../../lib/theme.js";
import { SIDE_TOKENS, strengthOf } from "./paint-cards.js";

/** The states that keep their glyph, with its size. Later ones are drawn on top. */
const GLYPHS_PX = {
  outdated: 9, paused: 9, queued: 9, late: 9, blocked: 9, running: 11, failed: 15,
};
const MOST_NAMED = 12;
const NAME = { widthPx: 220, heightPx: 18, gapPx: 11 };

export function paintMarks(context, nodes, view) {
  const { camera } = view;
  const [width, height] = [Math.max(1, camera.box.width), camera.box.height];
  for (const [look, alike] of Map.groupBy(nodes, (node) => lookOf(node, view))) {
    const [token, strength, kind] = look.split(" ");
    // Datasets are thinner, and whatever is picked out is large enough to be seen.
    const isPicked = strength === "1" && (view.family || view.matches);
    const thickness = Math.max(kind === "job" ? height : height * 0.55, isPicked ? 2.5 : 1);
    Object.assign(context, { fillStyle: colour(token), globalAlpha: Number(strength) });
    for (const node of alike) {
      const { x, y } = camera.toScreen(node);
      context.fillRect(x - width / 2, y - thickness / 2, width, thickness);
    }
  }
  paintGlyphs(context, nodes, view);
  paintNames(context, nodes, view);
}

function lookOf(node, view) {
  const calm = node.state === "ok" ? "job-mark" : "dataset-mark";
  const found = view.matches?.has(node) ? "accent" : calm;
  const own = node.state in GLYPHS_PX ? toneOf(node.state) : found;
  return `${SIDE_TOKENS[view.family?.get(node)] ?? own} ${strengthOf(node, view)} ${node.kind}`;
}

function paintGlyphs(context, nodes, view) {
  const byState = Object.groupBy(nodes, (node) => node.state);
  for (const [state, sizePx] of Object.entries(GLYPHS_PX)) {
    // Where thousands are blocked, one glyph stands for all that it would cover.
    const taken = new Set();
    for (const node of byState[state] ?? []) {
      const { x, y } = view.camera.toScreen(node);
      const cell = `${Math.round(x / sizePx)} ${Math.round(y / sizePx)}`;
      if (taken.has(cell)) continue;
      taken.add(cell);
      context.globalAlpha = strengthOf(node, view);
      context.fillStyle = colour("page");
      context.beginPath();
      context.arc(x, y, sizePx / 2, 0, 2 * Math.PI);
      context.fill();
      drawGlyph(context, state, x, y, sizePx);
    }
  }
  context.globalAlpha = 1;
}

function paintNames(context, nodes, { camera, selected, matches, graph, screen }) {
  const notable = nodes.filter((node) => (matches ? matches.has(node) : node.state === "failed"));
  const named = new Set([selected, graph.centre, ...notable.slice(0, MOST_NAMED)].filter(Boolean));
  // No name may cover another, or the mark of another.
  const taken = [...named].map((node) => camera.toScreen(node))
    .map(({ x, y }) => ({ left: x - NAME.gapPx + 1, right: x + NAME.gapPx - 1, y }));
  Object.assign(context, { font: font(11, 500), textBaseline: "middle" });
  for (const node of named) {
    const text = fitted(context, node.name, NAME.widthPx);
    const [{ x, y }, width] = [camera.toScreen(node), context.measureText(text).width + 12];
    const box = [x + NAME.gapPx, x - NAME.gapPx - width]
      .map((left) => ({ left, right: left + width, y }))
      .find((each) => each.right <= screen.width && !taken.some((other) => overlap(each, other)));
    if (node === selected || !(node.state in GLYPHS_PX)) paintPin(context, x, y);
    if (!box) continue;
    taken.push(box);
    paintName(context, text, box, node.state === "failed" ? "failed" : "accent");
  }
}

function overlap(a, b) {
  return Math.abs(a.y - b.y) < NAME.heightPx && a.left < b.right && b.left < a.right;
}

function paintPin(context, x, y) {
  context.beginPath();
  context.arc(x, y, NAME.gapPx - 3, 0, 2 * Math.PI);
  Object.assign(context, { strokeStyle: colour("accent"), lineWidth: 2 });
  context.stroke();
}

function paintName(context, text, { left, right, y }, token) {
  context.beginPath();
  context.roundRect(left, y - NAME.heightPx / 2, right - left, NAME.heightPx, 4);
  Object.assign(context, { fillStyle: colour("raised"), strokeStyle: colour(token), lineWidth: 1 });
  context.fill();
  context.stroke();
  context.fillStyle = colour("text");
  context.fillText(text, left + 6, y + 0.5);
}
