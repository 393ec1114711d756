// A run's log: live, coloured and searchable, whatever its size.

import { apiUrl } from "../lib/api.js";
import { h, isShortcut, patch } from "../lib/dom.js";
import { href } from "../lib/router.js";
import { mayOperate } from "../lib/session.js";
import { icon, iconButton } from "../ui/icons.js";
import { prose } from "../ui/text.js";
import { toast } from "../ui/toast.js";
import { Finder } from "./finder.js";
import { logFooter } from "./footer.js";
import { Reader } from "./reader.js";
import { Sheet } from "./sheet.js";

/** For a page's list of keys. */
export const LOG_SHORTCUTS = [
  [["n", "N"], "Next or previous match in the log"],
  [["e", "E"], "Next or previous error in the log"],
  [["Home", "End"], "Start of the log, or follow its end"],
  [["t"], "Show each line's time"],
  [["w"], "Wrap long lines"],
  [["c"], "Copy a link to the marked line"],
];

/**
 * Returns `{element, goTo(offset)}`. The element fills the flex box that it is put in.
 * `onMove({offset, search})` reports what belongs in an address, with null for what does not.
 * The keys work while the focus is inside it, or inside `keysIn`.
 */
export function logViewer(signal, runId, options = {}) {
  if (mayOperate()) return new Viewer(signal, Number(runId), options);
  const note = h("p.log-note", "Logs are shown to operators and admins.");
  return { element: h("div.log", note), goTo() {} };
}

class Viewer {
  element = h("div.log");
  #note = h("p.log-note", { hidden: true });
  #backToEnd = h("button.button.log-follow", { hidden: true, onclick: () => this.#end() },
    icon("bottom"), "Follow");
  #runId;
  #onMove;
  #sheet;
  #reader;
  #finder;
  #footer;

  constructor(signal, runId, { offset, search, onMove = () => {}, keysIn = this.element }) {
    const sheet = new Sheet((place) => this.#linkTo(place));
    const reader = new Reader(signal, runId, sheet, () => this.#sync());
    const choose = (place) => this.#choose(place);
    const onText = () => this.#report(sheet.chosen);
    const go = { start: () => this.#slide(0), end: () => this.#end(), to: (at) => this.#slide(at) };
    [this.#runId, this.#onMove, this.#sheet, this.#reader] = [runId, onMove, sheet, reader];
    this.#finder = new Finder({ signal, runId, sheet, reader, choose, onText }, search);
    this.#footer = logFooter(sheet, reader, go);
    this.#lay(signal, keysIn);
    if (/^\d{1,15}$/.test(offset)) this.goTo(offset);
    else this.#finder.nextMatch({ mayStay: true });
    this.#sync();
  }

  goTo = (offset) => {
    this.#sheet.choose(Number(offset));
    this.#reader.goTo(Number(offset));
  };

  #lay(signal, keysIn) {
    const times = this.#toggle("times", "clock", "Show times", false);
    const wrap = this.#toggle("wrapped", "wrap", "Wrap long lines", true);
    const errors = iconButton("alert", "Next error", (event) =>
      this.#finder.nextError({ backwards: event.shiftKey }));
    const download = h("a.button.quiet.square", {
      href: apiUrl(`runs/${this.#runId}/log/download`),
      download: true,
      title: "Download",
      "aria-label": "Download",
    }, icon("download"));
    this.element.append(
      h("div.log-tools", this.#finder.element, errors, times, wrap, download),
      h("div.log-body", this.#sheet.element, this.#note, this.#backToEnd),
      this.#footer.element,
    );
    const keys = { ...this.#keys, t: () => times.click(), w: () => wrap.click() };
    keysIn.addEventListener("keydown", (event) => press(keys, event), { signal });
    this.#sheet.element.addEventListener("click", (event) => this.#clicked(event));
    document.addEventListener("selectionchange", () => this.#holdForSelection(), { signal });
  }

  get #keys() {
    return {
      n: () => this.#finder.nextMatch(),
      N: () => this.#finder.nextMatch({ backwards: true }),
      e: () => this.#finder.nextError(),
      E: () => this.#finder.nextError({ backwards: true }),
      c: () => this.#copyLink(this.#sheet.chosen ?? this.#sheet.inView.start),
      Home: () => this.#slide(0),
      End: () => this.#end(),
    };
  }

  /** A button for a class of the element. The browser remembers the choice. */
  #toggle(name, iconName, title, isOnAtFirst) {
    const key = `log-${name}`;
    const set = (isOn) => (button.ariaPressed = this.element.classList.toggle(name, isOn));
    const button = iconButton(iconName, title, () => {
      this.#sheet.keepingPlace(() => set(button.ariaPressed !== "true"));
      localStorage.setItem(key, button.ariaPressed);
      this.#reader.relaid();
    });
    set((localStorage.getItem(key) ?? String(isOnAtFirst)) === "true");
    return button;
  }

  #sync() {
    const { log, error, isFollowing } = this.#reader;
    const emptiness = log?.running ? "Nothing has been printed yet." : "This run has no output.";
    const note = error ? prose(error.message) : log?.size_bytes === 0 && emptiness;
    patch(this.#note, note);
    this.#note.hidden = !note;
    this.#backToEnd.hidden = isFollowing || !log?.running;
    this.#finder.sync();
    if (log) this.#footer.sync();
  }

  #choose(offset) {
    this.goTo(offset);
    this.#report(offset);
  }

  #slide(offset) {
    this.#sheet.choose(null);
    this.#reader.goTo(offset, { atTop: true });
    this.#report(offset);
  }

  #end() {
    this.#sheet.choose(null);
    this.#reader.follow();
    this.#report(null);
  }

  #report(offset) {
    this.#onMove({ offset, search: this.#finder.text || null });
  }

  #clicked(event) {
    if (!event.target.matches(".log-anchor") || event.metaKey || event.ctrlKey) return;
    event.preventDefault();
    this.#copyLink(this.#sheet.offsetOf(event.target));
  }

  #copyLink(offset) {
    this.#choose(offset);
    // Without a clipboard, or leave to use it, the address has the link all the same.
    navigator.clipboard?.writeText(location.origin + this.#linkTo(offset))
      .then(() => toast("Copied a link to this line."), () => {});
  }

  #linkTo(offset) {
    return href("/run", { id: this.#runId, offset });
  }

  #holdForSelection() {
    const { isCollapsed, anchorNode } = getSelection();
    if (!isCollapsed && this.#sheet.element.contains(anchorNode)) this.#reader.hold();
  }
}

function press(keys, event) {
  if (!isShortcut(event) || !Object.hasOwn(keys, event.key)) return;
  event.preventDefault();
  event.stopPropagation();
  keys[event.key]();
}
