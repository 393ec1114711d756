// Drawing the edges: curves with arrowheads from near, and plain hairlines from afar.

import { clamp, least } from "../../lib/maths.js";
import { colour } from "../../lib/theme.js";
import { CARD_ZOOM } from "./camera.js";
import { CARD, COLUMN, isWithin } from "./graph.js";

/** Without a graphics card, curves and lines over a pixel wide cost many times a hairline. */
const FEW = 350;
const MOST_CURVED = 1500;
const ARROW_PX = 6;
const CURVE_STEPS = 16;
/** An edge that points back runs this much lower, so that it does not hide its opposite. */
const BACK_DROP = 11;

/** In the order in which they are drawn. */
const LOOKS = {
  dimmed: { token: "edge", alpha: 0.4, widthPx: 1 },
  plain: { token: "edge", alpha: 1, widthPx: 1 },
  running: { token: "running", alpha: 1, widthPx: 1.6 },
  up: { token: "upstream", alpha: 1, widthPx: 1.6 },
  down: { token: "downstream", alpha: 1, widthPx: 1.6 },
};

export function paintEdges(context, view) {
  const inSight = view.graph.edges.filter((edge) => isInSight(edge, view));
  const groups = Object.groupBy(inSight, (edge) => lookOf(edge, view));
  for (const name in LOOKS) paintAlike(context, groups[name] ?? [], LOOKS[name], view);
  context.setLineDash([]);
  context.globalAlpha = 1;
}

export function paintHoveredEdge(context, edge, view) {
  paintAlike(context, [edge], { token: "accent", alpha: 1, widthPx: 2 }, view);
  context.setLineDash([]);
}

/** The edge that passes nearest to a point on the screen, if any is within reach. */
export function edgeAt(point, reachPx, view) {
  const inSight = view.graph.edges.filter((edge) => isInSight(edge, view));
  const edges = inSight.length > FEW ? thinned(inSight, view) : inSight;
  const distance = (edge) => distanceToRoute(point, routeOf(edge, view.camera));
  const edge = least(edges, distance);
  return edge && distance(edge) <= reachPx ? edge : undefined;
}

/** Only the stretch that is level with the point, from left to right, can be near it. */
function distanceToRoute(point, route) {
  const at = route.findIndex((to, i) => i && (point.x - route[i - 1].x) * (point.x - to.x) <= 0);
  if (at < 0) return Infinity;
  const [from, to] = [route[at - 1], route[at]];
  const along = (t) => ({
    x: from.x + (to.x - from.x) * (1.5 * t * (1 - t) + t ** 3),
    y: from.y + (to.y - from.y) * t * t * (3 - 2 * t),
  });
  const points = Array.from({ length: CURVE_STEPS + 1 }, (_, step) => along(step / CURVE_STEPS));
  return Math.min(...points.slice(1).map((end, i) => distanceToLine(point, points[i], end)));
}

function distanceToLine({ x, y }, from, to) {
  const [dx, dy] = [to.x - from.x, to.y - from.y];
  const share = ((x - from.x) * dx + (y - from.y) * dy) / (dx * dx + dy * dy || 1);
  const t = clamp(share, 0, 1);
  return Math.hypot(x - from.x - t * dx, y - from.y - t * dy);
}

function paintAlike(context, inSight, { token, alpha, widthPx }, view) {
  const isNear = view.camera.zoom >= CARD_ZOOM;
  const edges = isNear && inSight.length > FEW ? thinned(inSight, view) : inSight;
  const isFine = isNear || edges.length <= FEW;
  context.strokeStyle = context.fillStyle = colour(token);
  // A crowd is paler, or it would drown the nodes.
  context.globalAlpha = alpha * Math.min(1, Math.sqrt(FEW / edges.length));
  context.lineWidth = isNear && edges.length <= FEW ? widthPx : 1 / devicePixelRatio;
  for (const isDashed of [false, true]) {
    context.setLineDash(isDashed ? [4, 4] : []);
    for (const edge of edges.filter((each) => each.isDashed === isDashed)) {
      paintEdge(context, routeOf(edge, view.camera), isFine, view.camera);
    }
  }
}

function lookOf({ start, end, source }, { family, matches, sources }) {
  if (sources?.length && !sources.includes(source)) return "dimmed";
  if (family) {
    const [from, to] = [family.get(start), family.get(end)];
    // An edge from an ancestor straight to a descendant goes round the selection.
    if (!from || !to || (from === "up" && to === "down")) return "dimmed";
    return from === "up" || to === "self" ? "up" : "down";
  }
  if (matches && !(matches.has(start) && matches.has(end))) return "dimmed";
  return start.state === "running" || end.state === "running" ? "running" : "plain";
}

function isInSight({ start, end, lane }, { sight }) {
  if (Math.max(start.x, end.x) < sight.left || Math.min(start.x, end.x) > sight.right) return false;
  if (lane.length) return true;
  return Math.max(start.y, end.y) > sight.top && Math.min(start.y, end.y) < sight.bottom;
}

/** In a crowd, those that only pass by tell nothing, and nor do the longest of a great fan. */
function thinned(edges, { sight }) {
  const rise = ({ start, end }) => Math.abs(start.y - end.y);
  return edges
    .filter(({ start, end }) => isWithin(start, sight) || isWithin(end, sight))
    .sort((a, b) => rise(a) - rise(b))
    .slice(0, MOST_CURVED);
}

/** Points on the screen. It curves from each even one, and is level from each odd one. */
function routeOf({ start, end, lane }, camera) {
  const way = end.home.x > start.home.x ? 1 : -1;
  const [half, drop] = [(way * CARD.width) / 2, way < 0 ? BACK_DROP : 0];
  const route = [{ x: start.x + half, y: start.y + drop }];
  for (let step = 1; step <= lane.length; step++) {
    // While the ends glide, the lane moves with them.
    const share = step / (lane.length + 1);
    const drift = (axis) =>
      (start[axis] - start.home[axis]) * (1 - share) + (end[axis] - end.home[axis]) * share;
    const x = start.home.x + way * step * COLUMN + drift("x");
    const y = lane.at(way > 0 ? step - 1 : -step) + drift("y");
    route.push({ x: x - half, y }, { x: x + half, y });
  }
  route.push({ x: end.x - half, y: end.y + drop });
  return route.map((point) => camera.toScreen(point));
}

function paintEdge(context, route, isFine, { zoom }) {
  const tip = route.at(-1);
  const hasArrow = isFine && zoom >= CARD_ZOOM;
  const arrowPx = hasArrow ? Math.sign(tip.x - route[0].x) * ARROW_PX * Math.min(1, zoom + 0.2) : 0;
  tip.x -= arrowPx;
  context.beginPath();
  context.moveTo(route[0].x, route[0].y);
  for (let i = 1; i < route.length; i++) {
    const [from, to] = [route[i - 1], route[i]];
    const middle = (from.x + to.x) / 2;
    if (isFine && i % 2) context.bezierCurveTo(middle, from.y, middle, to.y, to.x, to.y);
    else context.lineTo(to.x, to.y);
  }
  context.stroke();
  if (!hasArrow) return;
  context.beginPath();
  context.moveTo(tip.x + arrowPx, tip.y);
  context.lineTo(tip.x, tip.y - arrowPx / 1.8);
  context.lineTo(tip.x, tip.y + arrowPx / 1.8);
  context.fill();
}
