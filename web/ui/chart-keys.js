// Going through the values of a chart with the keyboard.

import { clamp } from "../lib/maths.js";

const STEPS = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity };

/** The position that a key leads to, or null for another key. An `active` of -1 is none. */
export function stepped(event, active, count) {
  if (!STEPS[event.key]) return null;
  event.preventDefault();
  return clamp((active < 0 ? count : active) + STEPS[event.key], 0, count - 1);
}
