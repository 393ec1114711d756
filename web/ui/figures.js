// The figures that any run may have, and how a figure reads.

import { duration, number, size } from "../lib/format.js";

export const FIGURE_TITLES = new Map(Object.entries({
  duration_s: "Duration",
  cpu_s: "CPU time",
  peak_memory_bytes: "Peak memory",
  rows_read: "Rows read",
  rows_written: "Rows written",
  bytes_read: "Bytes read",
  bytes_written: "Bytes written",
}));

/** A figure's name tells its unit. Seconds are scaled to milliseconds. */
export function unitOf(name) {
  if (name.endsWith("_s")) return { unit: "ms", scale: 1000, format: duration };
  if (name.includes("bytes")) return { unit: "bytes", scale: 1, format: size };
  return { unit: "count", scale: 1, format: (value) => number(Math.round(value)) };
}
