// The search palette, which is one key away on every page.

import { get } from "../lib/api.js";
import { h, patch } from "../lib/dom.js";
import { href, navigate } from "../lib/router.js";
import { showBare } from "../ui/dialog.js";
import { LONGEST_QUERY, hitContent, hrefOf, kindIcon } from "../ui/hits.js";
import { icon } from "../ui/icons.js";

const MOST_SHOWN = 8;
const PROMPT = "Search datasets, columns, jobs, owners and terms";
const KEYS = [
  [["↑", "↓"], "choose"], [["↵"], "open"], [["⇧", "↵"], "all results"], [["esc"], "close"],
];

export function openPalette() {
  const open = document.querySelector("dialog.palette input");
  if (open) open.select();
  else if (!document.querySelector("dialog.picker")) new Palette().ask();
}

class Palette {
  /** Each `{url, content()}`. */
  #choices = [];
  #active = 0;
  /** The text that the choices are for. */
  #answered = null;
  #isAsking = false;
  #isComposing = false;
  /** Enter came before the answer did. */
  #isEager = false;
  #note = h("p.palette-note.alone", { role: "status" }, "Searching…");
  #list = h("div.items", { id: "hits", role: "listbox", "aria-label": "Results" });
  #field = h("input", {
    placeholder: PROMPT,
    role: "combobox",
    maxlength: LONGEST_QUERY,
    autocomplete: "off",
    autocapitalize: "off",
    spellcheck: "false",
    "aria-label": PROMPT,
    "aria-controls": "hits",
    "aria-expanded": true,
    oninput: (event) => this.#onInput(event.isComposing),
    onkeydown: (event) => this.#onKey(event),
  });
  #dialog = showBare("dialog.dialog.picker.palette", "Search",
    h("label.ask", icon("search"), this.#field), this.#note, this.#list,
    h("footer", KEYS.map(([keys, does]) => h("span", keys.map((key) => h("kbd", key)), does))));

  constructor() {
    this.#field.addEventListener("compositionend", () => this.#onInput(false));
  }

  get #text() {
    return this.#field.value.trim();
  }

  /** One request at a time, so answers keep their order and fast typing builds no queue. */
  async ask() {
    if (this.#isAsking) return;
    this.#isAsking = true;
    while (this.#dialog.open && this.#answered !== this.#text) {
      const q = this.#text;
      const answer = await get("search", { q, limit: MOST_SHOWN }).catch((error) => error);
      if (q !== this.#text) continue;
      // Half a syllable matches nothing, and the list would blink with each key.
      if (this.#isComposing && answer.length === 0) break;
      this.#take(q, answer);
    }
    this.#isAsking = false;
    if (this.#isEager && this.#dialog.open) this.#go(this.#choices[0]?.url);
  }

  #onInput(isComposing) {
    [this.#isComposing, this.#isEager] = [isComposing, false];
    this.ask();
  }

  #onKey(event) {
    // These keys belong to the input method. Safari tells so only by the code.
    if (event.isComposing || event.keyCode === 229) return;
    const [step, count] = [{ ArrowDown: 1, ArrowUp: -1 }[event.key], this.#choices.length];
    if (step) this.#choose((this.#active + step + count) % count || 0, { scrolls: true });
    else if (event.key !== "Enter") return;
    else if (event.shiftKey) this.#go(href("/search", { q: this.#text }));
    else if (this.#answered === this.#text) this.#go(this.#choices[this.#active]?.url);
    else this.#isEager = true;
    event.preventDefault();
  }

  #take(q, answer) {
    const hits = answer instanceof Error ? [] : answer;
    const id = q.match(/^#?(\d{1,15})$/)?.[1];
    this.#answered = q;
    this.#choices = [
      id && plainChoice(href("/run", { id }), "log", `Run ${id}`),
      ...hits.map((hit) => ({ url: hrefOf(hit), content: () => hitContent(hit) })),
      hits.length > 0 &&
        plainChoice(href("/search", { q }), "search", q ? "All results and filters" : "Browse all"),
    ].filter(Boolean);
    patch(this.#note, answer instanceof Error ? answer.message : !id && noteOn(q, hits));
    this.#note.classList.toggle("alone", !this.#choices.length);
    this.#choose(0, { scrolls: true });
  }

  #choose(position, { scrolls }) {
    this.#active = position;
    patch(this.#list, this.#choices.map(({ url, content }, i) =>
      h("a.item.hit", {
        id: `hit-${i}`,
        href: url,
        role: "option",
        tabindex: -1,
        "aria-selected": i === position,
        onpointermove: () => i !== this.#active && this.#choose(i, { scrolls: false }),
        onclick: (event) => event.ctrlKey || event.metaKey || this.#dialog.close(),
      }, content())));
    const chosen = this.#list.children[position];
    this.#field.setAttribute("aria-activedescendant", chosen?.id ?? "");
    if (scrolls) chosen?.scrollIntoView({ block: "nearest" });
  }

  #go(url) {
    this.#isEager = false;
    if (!url) return;
    this.#dialog.close();
    navigate(url);
  }
}

function plainChoice(url, iconName, text) {
  return { url, content: () => [kindIcon(iconName), h("span.hit-text", text)] };
}

function noteOn(q, hits) {
  if (!hits.length) return q ? `Nothing matches “${q}”. Try fewer words.` : "Nothing to find yet.";
  if (!q) return "Most used";
  return hits[0].fuzzy ? "No exact match, but these are similar" : "Best matches";
}
