// Times, durations, sizes and counts, for reading. Times are in the browser's zone.

import { now } from "./session.js";

const UNITS = [["d", 86_400], ["h", 3600], ["m", 60], ["s", 1]];

/** "120ms", "4.2s", "3m 20s" or "2d 4h". */
export function duration(ms) {
  if (ms < 999.5) return `${Math.max(0, Math.round(ms))}ms`;
  if (ms < 9950) return `${(ms / 1000).toFixed(1)}s`;
  const seconds = Math.round(ms / 1000);
  const first = UNITS.findIndex(([, length]) => seconds >= length);
  const [[unit, length], [lesser, lesserLength] = []] = UNITS.slice(first);
  const rest = Math.floor((seconds % length) / lesserLength);
  return `${Math.floor(seconds / length)}${unit}${rest ? ` ${rest}${lesser}` : ""}`;
}

/** How long a run took, or has taken so far. */
export function took(run) {
  return duration((run.ended_at ? Date.parse(run.ended_at) : now()) - Date.parse(run.started_at));
}

/** "just now", "5m ago" or "in 2h". Like the others, it takes ISO text or milliseconds. */
export function ago(time) {
  const seconds = (now() - new Date(time)) / 1000;
  if (Math.abs(seconds) < 5) return "just now";
  const [unit, length] = UNITS.find(([, each]) => Math.abs(seconds) >= each);
  const amount = `${Math.floor(Math.abs(seconds) / length)}${unit}`;
  return seconds > 0 ? `${amount} ago` : `in ${amount}`;
}

export function day(time) {
  const date = new Date(time);
  return [date.getFullYear(), date.getMonth() + 1, date.getDate()].map(twoDigits).join("-");
}

export function clock(time) {
  const date = new Date(time);
  return [date.getHours(), date.getMinutes(), date.getSeconds()].map(twoDigits).join(":");
}

export function moment(time) {
  return `${day(time)} ${clock(time)}`;
}

export function size(bytes) {
  const power = Math.min(4, Math.floor(Math.log2(Math.max(bytes, 1)) / 10));
  const unit = ["B", "KB", "MB", "GB", "TB"][power];
  return `${(bytes / 1024 ** power).toFixed(power ? 1 : 0)} ${unit}`;
}

export function number(value) {
  return value.toLocaleString("en");
}

export function counted(count, noun) {
  return `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** Without the `job:` or `dataset:` that tells the two apart. */
export function bareName(key) {
  return key.replace(/^(job|dataset):/, "");
}

/** A job or dataset with its partition, as the command line writes it. */
export function label(name, partition) {
  return partition ? `${name}[${partition}]` : name;
}

export function capitalised(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** What someone has typed into a filter, each word in lower case. */
export function wordsIn(text) {
  return text.toLowerCase().split(/\s+/).filter(Boolean);
}

export function twoDigits(value) {
  return String(value).padStart(2, "0");
}
