// Hours, days, ISO weeks and months, as partitions name them and as a calendar lays them out.
// A period is the milliseconds of its start. They are wall-clock times, worked with as if in UTC.

import { twoDigits } from "../../lib/format.js";

const HOUR_MS = 3_600_000;
const DAY_MS = 24 * HOUR_MS;
const WEEK_MS = 7 * DAY_MS;

const iso = (ms, length) => new Date(ms).toISOString().slice(0, length);
const yearOf = (ms) => new Date(ms).getUTCFullYear();
const monthOf = (ms) => new Date(ms).getUTCMonth();
const weekday = (ms) => (new Date(ms).getUTCDay() + 6) % 7;
const inWords = (ms, options) =>
  new Date(ms).toLocaleDateString("en", { timeZone: "UTC", ...options });

/** The start of the day, month, year or ISO year that is so many from the one that holds `ms`. */
const days = (ms, steps = 0) => (Math.floor(ms / DAY_MS) + steps) * DAY_MS;
const months = (ms, steps = 0) => Date.UTC(yearOf(ms), monthOf(ms) + steps);
const years = (ms, steps = 0) => Date.UTC(yearOf(ms) + steps);
const isoYears = (ms, steps = 0) => firstMonday(isoYearOf(ms) + steps);

/**
 * A page of the calendar has `blocks`, each a day, month or year that `block` gives the start of,
 * and turns by `turn` of them. A block has its periods in rows of `columns`.
 * `narrow` is what differs on a narrow screen.
 */
export const GRAINS = {
  hour: {
    noun: "hour", block: days, blocks: 14, turn: 14, columns: 24,
    narrow: { blocks: 7, turn: 7 },
    shift: (ms, steps) => ms + steps * HOUR_MS,
    text: (ms) => iso(ms, 13),
    title: (ms) => inWords(ms, { weekday: "short", month: "short", day: "numeric" }),
    headers: Array.from({ length: 24 }, (_, hour) => (hour % 3 ? "" : twoDigits(hour))),
  },
  date: {
    noun: "day", block: months, blocks: 3, turn: 1, columns: 7,
    narrow: { blocks: 1 },
    shift: days,
    text: (ms) => iso(ms, 10),
    title: (ms) => inWords(ms, { month: "long", year: "numeric" }),
    caption: (ms) => new Date(ms).getUTCDate(),
    indent: weekday,
    headers: [..."MTWTFSS"],
  },
  week: {
    noun: "week", block: isoYears, blocks: 1, turn: 1, columns: 13,
    shift: (ms, steps) => ms + steps * WEEK_MS,
    text: (ms) => `${isoYearOf(ms)}-W${twoDigits(weekOf(ms))}`,
    title: isoYearOf,
    caption: weekOf,
  },
  month: {
    noun: "month", block: years, blocks: 3, turn: 3, columns: 12,
    shift: months,
    text: (ms) => iso(ms, 7),
    title: yearOf,
    caption: (ms) => inWords(ms, { month: "short" }),
  },
};

/** The start of the period that a partition's name begins with, or null. */
export function startOf(partition) {
  const form = /^(19\d\d|2\d{3})-(?:W(\d\d)|(\d\d)(?:-(\d\d)(?:T(\d\d))?)?)(?:\/|$)/;
  const [, year, week, month, day = 1, hour = 0] = partition?.match(form) ?? [];
  if (!year) return null;
  return week ? firstMonday(year) + (week - 1) * WEEK_MS : Date.UTC(year, month - 1, day, hour);
}

/** The blocks of the page whose last one holds `anchor`: each `{start, periods}`. */
export function pageOf(grain, anchor) {
  return Array.from({ length: grain.blocks }, (_, i) => {
    const start = grain.block(anchor, i + 1 - grain.blocks);
    return { start, periods: between(grain, start, grain.block(start, 1) - 1) };
  });
}

function between(grain, first, last) {
  const found = [];
  for (let ms = first; ms <= last; ms = grain.shift(ms, 1)) found.push(ms);
  return found;
}

function firstMonday(year) {
  const fourth = Date.UTC(year, 0, 4);
  return days(fourth, -weekday(fourth));
}

function isoYearOf(ms) {
  return yearOf(days(ms, 3 - weekday(ms)));
}

function weekOf(ms) {
  return Math.floor((ms - isoYears(ms)) / WEEK_MS) + 1;
}
