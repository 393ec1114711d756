// How one field of a definition changed, as lines that went and lines that came.

import { h } from "../lib/dom.js";

export function difference({ before, after }) {
  const [old, fresh] = [before, after].map(linesOf);
  let [gone, come] = [without(old, fresh), without(fresh, old)];
  // Only their order, or a repeat, has changed.
  if (!gone.length && !come.length) [gone, come] = [old, fresh];
  const isPair = gone.length === 1 && come.length === 1;
  const line = (tag, others) => (text) => h(tag, isPair ? stressed(text, others[0]) : text);
  return h("div.difference", gone.map(line("del", come)), come.map(line("ins", gone)));
}

function linesOf(value) {
  if (value == null || value === "") return [];
  if (Array.isArray(value)) return value;
  if (typeof value === "object") return Object.entries(value).map((pair) => pair.join("="));
  return String(value).split("\n");
}

function without(lines, others) {
  const known = new Set(others);
  return lines.filter((line) => !known.has(line));
}

/** The text, with a mark on the words between the start and the end that it shares with another. */
function stressed(text, other) {
  const [own, theirs] = [text, other].map((each) => each.split(/(\s+)/));
  const most = Math.min(own.length, theirs.length);
  let [start, end] = [0, 0];
  while (start < most && own[start] === theirs[start]) start++;
  while (start + end < most && own.at(-1 - end) === theirs.at(-1 - end)) end++;
  if (!start && !end) return text;
  const part = (from, to) => own.slice(from, to).join("");
  return [part(0, start), h("mark", part(start, own.length - end)), part(own.length - end)];
}
