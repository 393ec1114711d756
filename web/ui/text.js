// The small pieces of text that every page has: links, times, sentences and commands.

import { h } from "../lib/dom.js";
import { ago, moment } from "../lib/format.js";
import { live } from "../lib/live.js";
import { href } from "../lib/router.js";
import { icon, iconButton } from "./icons.js";
import { toast } from "./toast.js";

setInterval(() => {
  for (const each of document.querySelectorAll("time.ago")) {
    if (each.textContent !== ago(each.dateTime)) each.textContent = ago(each.dateTime);
  }
}, 1000);

export function jobLink(name, partition) {
  return named(href("/job", { name, partition }), name, partition);
}

export function datasetLink(name, partition) {
  return named(href("/dataset", { name }), name, partition);
}

export function runLink(id, text = `#${id}`) {
  return h("a.numeric", { href: href("/run", { id }) }, text);
}

/** The timeline and the lineage graph, each opened with these parameters if there are any. */
export function viewLinks(timeline, lineage) {
  const link = (url, text) =>
    h("a.button.quiet.view-link", { href: url }, icon(text.toLowerCase()), text);
  return [
    timeline && link(href("/", timeline), "Timeline"),
    link(href("/lineage", lineage), "Lineage"),
  ];
}

/** The job and partition of a label like `sales[2027-01-04]`, if it is of a known job. */
export function taskOf(label) {
  if (live.jobs.has(label)) return { name: label };
  const [, name, partition] = label.match(/^(.+?)\[((?:\d{4}-|\w+=).*)\]$/s) ?? [];
  return live.jobs.has(name) ? { name, partition } : null;
}

/** Why a run failed, or else why it ran. */
export function outcome(run) {
  const error = run.state !== "cancelled" && run.error;
  const words = error || run.cause;
  return h(error ? "span.problem" : "span.muted", { title: words }, words);
}

/** How long ago, kept current, with the exact time on hover. */
export function since(time) {
  return h("time.ago", { datetime: new Date(time).toISOString(), title: moment(time) }, ago(time));
}

/** Who made something and who changed it last, as rows for `facts`. */
export function stampFacts(stamps) {
  if (!stamps) return [];
  const { created_at: created, changed_at: edited } = stamps;
  return [
    ["Created", [since(created), ` by ${stamps.created_by}`]],
    ["Edited", edited !== created && [since(edited), ` by ${stamps.changed_by}`]],
  ];
}

/** A sentence from the server, whose `commands` are set as code. */
export function prose(text) {
  // It is sent once, so the age of a run in it would stand still.
  const timeless = text.replace(/^(Run \d+) has been going for [^:]+:/, "$1 is running:");
  return timeless.split(/`([^`]+)`/).map((part, i) => (i % 2 ? h("code", part) : part));
}

/** A block of code, with a button that copies it. */
export function snippet(text) {
  const copy = () => navigator.clipboard.writeText(text).then(() => toast("Copied."));
  // Only pages from localhost or over HTTPS have a clipboard.
  return h("div.snippet", h("pre", text), navigator.clipboard && iconButton("copy", "Copy", copy));
}

function named(url, name, partition) {
  return h("a.name", { href: url }, name, partition && h("span.partition", partition));
}
