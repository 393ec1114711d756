// What a search finds, as the palette and the page of results both show it.

import { h } from "../lib/dom.js";
import { live } from "../lib/live.js";
import { href } from "../lib/router.js";
import { glyph } from "../lib/states.js";
import { GROUP_KINDS, groupUrl } from "./groups.js";
import { icon } from "./icons.js";

/** The server takes no more. */
export const LONGEST_QUERY = 500;

export function hrefOf({ kind, name, column }) {
  if (kind in GROUP_KINDS) return groupUrl(kind, name);
  return kind === "tag" ? href("/search", { tag: name }) : href(`/${kind}`, { name, column });
}

/** With `isFull`, also its description, tags and terms, whatever matched. */
export function hitContent(hit, { isFull = false } = {}) {
  const reasons = hit.reasons.filter(({ field, through }) => field !== "name" || through);
  const isDescribed = reasons.some(({ field, through }) => field === "description" && !through);
  const describes = hit.description && !isDescribed && (isFull || !reasons.length);
  const state = hit.kind === "job" && live.jobs.get(hit.name)?.state;
  const labels = isFull ? [...hit.terms.map(label("book")), ...hit.tags.map(label("tag"))] : [];
  return [
    kindIcon(GROUP_KINDS[hit.kind]?.icon ?? hit.kind, hit.kind),
    h("span.hit-text",
      h("span.hit-title",
        h("span.hit-name", { title: hit.name }, marked(hit.name_parts)),
        state && glyph(state),
        hit.gone && h("span.chip.hit-gone", { title: "Its database no longer has it" }, "gone"),
        hit.fuzzy && h("span.chip", { title: "It has a word like the one you typed" }, "similar")),
      describes && h("span.hit-line", hit.description),
      reasons.length > 0 && h("span.hit-line", reasons.map(reason)),
      labels.length > 0 && h("span.hit-labels", labels)),
    h("span.hit-side",
      hit.owner && h("span.hit-owner", { title: "Owner" }, icon("user"), h("span", hit.owner)),
      h("span.hit-kind", hit.kind)),
  ];
}

export function kindIcon(name, kind) {
  return h("span.hit-icon", { "data-kind": kind }, icon(name));
}

function label(iconName) {
  return (text) => h("span.chip", icon(iconName), text);
}

function reason({ field, parts, column, through }) {
  const text = {
    name: ["linked to ", h("code", marked(parts))],
    description: marked(parts),
    column: ["column ", h("code", marked(parts))],
    "column description": ["column ", h("code", column), " ", marked(parts)],
  }[field] ?? [`${field} `, marked(parts)];
  return h("span.hit-reason", text, through && field !== "name" && [" in ", h("code", through)]);
}

function marked(parts) {
  return parts.map((part, i) => (i % 2 ? h("mark", part) : part));
}
