// The search field of a log, and going from match to match or from error to error.

import { get } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { number } from "../lib/format.js";
import { complain } from "../ui/blocks.js";
import { icon, iconButton } from "../ui/icons.js";
import { toast } from "../ui/toast.js";
import { patternFor } from "./rows.js";

const TYPING_MS = 200;

export class Finder {
  #field = h("input", {
    placeholder: "Search the log",
    maxlength: 500,
    spellcheck: "false",
    "aria-label": "Search the log",
    "data-filter": true,
    oninput: () => this.#typed(),
    onkeydown: (event) => this.#pressed(event),
  });
  #status = h("span.log-found", { role: "status" });
  #buttons = [
    iconButton("up", "Previous match", () => this.nextMatch({ backwards: true })),
    iconButton("down", "Next match", () => this.nextMatch()),
  ];
  #searching = new AbortController();
  #timer = 0;
  #note = "";
  #viewer;
  element = h("div.log-finder",
    h("label.field", icon("search"), this.#field, this.#status), this.#buttons);

  /** `viewer` is `{signal, runId, sheet, reader, choose(offset), onText()}`. */
  constructor(viewer, text) {
    this.#viewer = viewer;
    this.#field.value = text ?? "";
    viewer.sheet.highlight(patternFor(this.text));
  }

  get text() {
    return this.#field.value;
  }

  async nextMatch({ backwards = false, mayStay = false } = {}) {
    if (!this.text) return;
    const isFound = await this.#go({ q: this.text, backwards }, mayStay);
    if (isFound === false) this.#say("No matches");
  }

  async nextError({ backwards = false } = {}) {
    const isFound = await this.#go({ backwards });
    if (isFound === false) toast("No line of this log looks like an error.");
  }

  sync() {
    const { sheet, reader } = this.#viewer;
    const matches = reader.isWhole ? sheet.matches : [];
    const place = matches.indexOf(sheet.chosen) + 1;
    const text = [place, matches.length].filter(Boolean).map(number).join(" of ") || this.#note;
    if (this.#status.textContent !== text) this.#status.textContent = text;
    for (const button of this.#buttons) button.hidden = !this.text;
  }

  #typed() {
    this.#stop();
    this.#viewer.sheet.highlight(patternFor(this.text));
    this.#viewer.onText();
    this.#say("");
    this.#timer = setTimeout(() => this.nextMatch({ mayStay: true }), TYPING_MS);
  }

  #pressed(event) {
    if (event.isComposing) return;
    if (event.key === "Enter") this.nextMatch({ backwards: event.shiftKey });
    if (event.key !== "Escape") return;
    event.stopPropagation();
    this.#field.value = "";
    this.#typed();
    this.#viewer.sheet.element.focus();
  }

  #stop() {
    clearTimeout(this.#timer);
    this.#searching.abort();
    this.#searching = new AbortController();
  }

  /** Whether there is such a line, or undefined if the search was given up. */
  async #go(wanted, mayStay) {
    this.#stop();
    const signal = AbortSignal.any([this.#viewer.signal, this.#searching.signal]);
    try {
      const ahead = await this.#search(wanted, this.#origin(wanted.backwards, mayStay), signal);
      const offset = ahead ?? (await this.#search(wanted, null, signal));
      this.#say(ahead === null && wanted.q && !mayStay ? "Wrapped" : "");
      if (offset !== null) this.#viewer.choose(offset);
      return offset !== null;
    } catch (error) {
      if (signal.aborted) return;
      this.#say("");
      complain(error);
    }
  }

  /** From the chosen line, unless the reader has scrolled away from it. */
  #origin(backwards, mayStay) {
    const { chosen, inView } = this.#viewer.sheet;
    const isInView = chosen !== null && inView.start <= chosen && chosen < inView.end;
    if (!isInView) return backwards ? inView.end : inView.start;
    return backwards || mayStay ? chosen : chosen + 1;
  }

  async #search(wanted, offset, signal) {
    const { runId, reader } = this.#viewer;
    for (;;) {
      const found = await get(`runs/${runId}/log/search`, { ...wanted, offset }, signal);
      if (found.resume === null) return found.offset;
      offset = found.resume;
      const share = Math.min(1, offset / (reader.log?.size_bytes ?? Infinity));
      this.#say(`At ${Math.round(100 * share)}%…`);
    }
  }

  #say(note) {
    this.#note = note;
    this.sync();
  }
}
