// Line icons, on a grid of 16.

import { h, s } from "../lib/dom.js";

const PATHS = {
  bell: "M3 11.5h10c-1-1-1.2-2-1.2-4.7a3.8 3.8 0 0 0-7.6 0c0 2.7-.2 3.7-1.2 4.7zM6.7 13.7h2.6",
  book: "M8 4.2C6.8 3.1 4.6 2.8 2.3 3v9.5c2.3-.2 4.5.1 5.7 1.2c1.2-1.1 3.4-1.4 5.7-1.2" +
    "V3c-2.3-.2-4.5.1-5.7 1.2zm0 0v9.5",
  folder: "M2 3.5h4l1.5 1.8H14v7.2H2z",
  check: "M3 8.5l3.2 3.2L13 4.5",
  alert: "M8 2.3l6.2 11H1.8zM8 6.8v2.6M8 11.3v.1",
  close: "M4 4l8 8m0-8l-8 8",
  bottom: "M4 3.5l4 4l4-4M4 8.5l4 4l4-4",
  column: "M2.5 3h11v10h-11zM6.2 3v10M9.8 3v10",
  copy: "M5.5 5.5h8v8h-8zM10.5 5.5v-3h-8v8h3",
  clock: "M8 2.3a5.7 5.7 0 1 0 0 11.4a5.7 5.7 0 1 0 0-11.4zM8 5v3.2l2 1.3",
  dataset: "M3 4c0-2.4 10-2.4 10 0S3 6.4 3 4zm0 0v8c0 2.4 10 2.4 10 0V4M3 8c0 2.4 10 2.4 10 0",
  down: "M4 6l4 4l4-4",
  download: "M8 2v8M4.5 7L8 10.5L11.5 7M3 13.5h10",
  edit: "M2.5 13.5l.7-3l7.8-7.8l2.3 2.3l-7.8 7.8z",
  fit: "M2.5 6V2.5H6M10 2.5h3.5V6M13.5 10v3.5H10M6 13.5H2.5V10",
  job: "M2 3h12v10H2zM4.8 6.2L6.8 8l-2 1.8M8.5 10h2.7",
  left: "M10 4L6 8l4 4",
  lineage: "M2 6.5h3v3H2zM11 2.5h3v3h-3zM11 10.5h3v3h-3zM5 8c4 0 2-4 6-4M5 8c4 0 2 4 6 4",
  log: "M3 4h10M3 8h10M3 12h6",
  megaphone: "M2.5 6.2v3.6h2.6l7.4 3.2V3L5.1 6.2zM5.1 9.8l1 3.7",
  minus: "M3.5 8h9",
  moon: "M13.5 9.5A5.8 5.8 0 0 1 6.5 2.5a5.8 5.8 0 1 0 7 7z",
  open: "M7 3H3v10h10V9M9.5 2.5h4v4M13.5 2.5L8 8",
  pause: "M5.5 3.5v9M10.5 3.5v9",
  play: "M5 3l8 5l-8 5z",
  plus: "M3.5 8h9M8 3.5v9",
  rerun: "M13.2 8.5A5.2 5.2 0 1 1 11.6 4.2L13.2 6M13.4 2.5V6H10",
  right: "M6 4l4 4l-4 4",
  calendar: "M2.5 4h11v9.5h-11zM2.5 7h11M5.5 2.5v2M10.5 2.5v2",
  search: "M7 2.5a4.5 4.5 0 1 0 0 9a4.5 4.5 0 0 0 0-9zM10.5 10.5l3 3",
  stop: "M4 4h8v8H4z",
  sun: "M8 5.5a2.5 2.5 0 1 0 0 5a2.5 2.5 0 0 0 0-5zM8 1.5v1.2M8 13.3v1.2M1.5 8h1.2M13.3 8h1.2" +
    "M3.4 3.4l.9.9M11.7 11.7l.9.9M3.4 12.6l.9-.9M11.7 4.3l.9-.9",
  tag: "M2.5 2.5h5.3l5.9 5.9l-5.3 5.3l-5.9-5.9zM5.4 5.4v.1",
  timeline: "M2.5 4h5M5.5 8h5M8.5 12h5",
  up: "M4 10l4-4l4 4",
  top: "M4 12.5l4-4l4 4M4 7.5l4-4l4 4",
  user: "M8 2.5a2.6 2.6 0 1 0 0 5.2a2.6 2.6 0 0 0 0-5.2zM3 13.5c.6-4.5 9.4-4.5 10 0",
  wrap: "M2.5 4h11M2.5 8h9a2 2 0 0 1 0 4H8m1.5-1.5L8 12l1.5 1.5M2.5 12H5",
};

export function icon(name) {
  return s("svg.icon", { viewBox: "0 0 16 16", "aria-hidden": true },
    s("path", { d: PATHS[name] }));
}

/** A button that is only an icon, and so needs a name. */
export function iconButton(name, title, onclick, attributes = {}) {
  const named = { type: "button", title, "aria-label": title, onclick, ...attributes };
  return h("button.button.quiet.square", named, icon(name));
}
