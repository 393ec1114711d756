// The keys that work on every page, and the list of all keys.

import { h, isShortcut } from "../lib/dom.js";
import { currentPage, navigate } from "../lib/router.js";
import { facts } from "../ui/blocks.js";
import { showDialog } from "../ui/dialog.js";
import { openPalette } from "./palette.js";
import { SECTIONS } from "./sections.js";

const CHORD_MS = 1500;
const EVERYWHERE = [
  [["/"], "Search, or go to a run by its number"],
  [["f"], "Filter this page"],
  ...SECTIONS.map(({ key, title }) => [["g", key], title]),
  [["?"], "This list"],
];

export function listenForShortcuts() {
  let chordUntil = 0;
  // On the way down, so that a page never takes the second key of a chord for one of its own.
  document.addEventListener("keydown", (event) => {
    const isChord = event.timeStamp < chordUntil;
    const action = isChord ? goTo(event.key) : actionFor(event);
    const beginsChord = event.key === "g" && isShortcut(event) && !isChord;
    chordUntil = beginsChord ? event.timeStamp + CHORD_MS : 0;
    if (!action) return;
    event.preventDefault();
    event.stopPropagation();
    action();
  }, { capture: true });
}

export function showShortcuts() {
  const list = (title, keys) => h("section", h("h3", title),
    facts(keys.map(([pressed, meaning]) => [pressed.map((key) => h("kbd", key)), meaning])));
  const own = currentPage().shortcuts;
  const lists = [own.length > 0 && list("This page", own), list("Everywhere", EVERYWHERE)];
  const dialog = showDialog("Keyboard shortcuts", h("div.body.shortcuts", lists));
  dialog.classList.toggle("wide", own.length > 0);
}

function goTo(key) {
  const section = SECTIONS.find((each) => each.key === key);
  return section && (() => navigate(section.paths[0]));
}

function actionFor(event) {
  if (event.key === "k" && (event.ctrlKey || event.metaKey)) return openPalette;
  if (!isShortcut(event)) return null;
  const filter = document.querySelector("[data-filter]");
  return { "/": openPalette, "?": showShortcuts, f: filter && (() => filter.focus()) }[event.key];
}
