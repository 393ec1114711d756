// The filters beside the results. Each value counts what choosing it would add.

import { h } from "../../lib/dom.js";
import { number } from "../../lib/format.js";

export const FACETS = [
  { name: "kind", title: "Kind", most: 7 },
  { name: "owner", title: "Owner" },
  { name: "term", title: "Term" },
  { name: "tag", title: "Tag" },
  { name: "namespace", title: "Namespace" },
  { name: "type", title: "Type" },
  { name: "mode", title: "Mode" },
];

/** A value that is chosen stays, even where it finds nothing, so that it can be taken back. */
export function facetLists(params, counts, set) {
  return FACETS.map(({ name, title, most = 5 }) => {
    const chosen = params[name];
    const tally = new Map(counts[name].map(({ value, hits }) => [value, hits]));
    const values = [...new Set([...tally.keys(), ...chosen])];
    const isFirst = (value, i) => i < most || chosen.includes(value);
    const row = (value) => {
      const isOn = chosen.includes(value);
      const others = chosen.filter((each) => each !== value);
      const onclick = () => set({ [name]: isOn ? others : [...others, value] });
      return h("button.item", { "data-key": value, "aria-pressed": isOn, title: value, onclick },
        h("span.grow", value), h("span.muted.numeric", number(tally.get(value) ?? 0)));
    };
    const rest = values.filter((value, i) => !isFirst(value, i));
    return values.length > 0 && h("section", { "data-key": name, "aria-label": title },
      h("h2", title),
      values.filter(isFirst).map(row),
      rest.length > 0 && h("details", h("summary", `${number(rest.length)} more`), rest.map(row)));
  });
}
