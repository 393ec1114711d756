// The window of time that is shown, and how it moves.

import { clamp } from "../../lib/maths.js";
import { now } from "../../lib/session.js";

const SHORTEST_MS = 10;
const LONGEST_MS = 5 * 366 * 86_400_000;
const LATEST_MS = Date.UTC(3000, 0);
/** Following leaves this share of the width to the future, for the cron times that are coming. */
const AHEAD = 0.08;
const MARGIN = 0.05;
/** A short history stays in sight as the present moves on, until the window is this long. */
const STRETCH_MS = 5 * 60_000;
/** In any less, the present would race past. */
const SHORTEST_FOLLOWED_MS = 10_000;

export class View {
  from = now() - 3_600_000;
  to = now();
  widthPx = 1;
  isFollowing = false;
  /** Whether it was chosen from the runs, and nobody has moved it since. */
  isAutomatic = false;
  #onMove;

  constructor(onMove) {
    this.#onMove = onMove;
  }

  get spanMs() {
    return this.to - this.from;
  }

  get msPerPx() {
    return this.spanMs / this.widthPx;
  }

  /** How far back it reaches while it follows. */
  get pastMs() {
    return this.spanMs * (1 - AHEAD);
  }

  /** Its part of the page's address. */
  get params() {
    const isFixed = !this.isAutomatic && !this.isFollowing;
    return {
      from: isFixed ? new Date(this.from) : null,
      to: isFixed ? new Date(this.to) : null,
      last: this.isFollowing && !this.isAutomatic ? Math.round(this.pastMs) / 1000 : null,
    };
  }

  /** False if the address names no window. */
  restore(params) {
    const [from, to] = ["from", "to"].map((name) => Date.parse(params.get(name)));
    const pastMs = 1000 * params.get("last");
    if (from < to) this.show(from, to);
    else if (pastMs > 0) this.follow(pastMs);
    return from < to || pastMs > 0;
  }

  xOf(time) {
    return (time - this.from) / this.msPerPx;
  }

  timeAt(x) {
    return this.from + x * this.msPerPx;
  }

  show(from, to) {
    this.#set(from, to, { isFollowing: false, isAutomatic: false });
  }

  /** With a margin. */
  fit(from, to, margin = MARGIN) {
    this.show(from - (to - from) * margin, to + (to - from) * margin);
  }

  follow(pastMs = this.pastMs) {
    this.#set(...upToNow(pastMs), { isFollowing: true, isAutomatic: false });
  }

  /** Take the window that the server chose. */
  adopt(from, to, isFollowing) {
    const marginMs = (to - from) * MARGIN;
    const fixed = [from - marginMs, to + marginMs];
    const window = isFollowing ? upToNow(now() - from + marginMs) : fixed;
    this.#set(...window, { isFollowing, isAutomatic: true });
  }

  pan(dxPx) {
    this.show(this.timeAt(-dxPx), this.timeAt(this.widthPx - dxPx));
  }

  /** A factor over 1 goes in. Without a place to hold still, following goes on. */
  zoom(factor, x = null) {
    if (this.isFollowing && x === null) return this.follow(this.pastMs / factor);
    const spanMs = allowed(this.spanMs / factor);
    const share = x === null ? 0.5 : x / this.widthPx;
    const from = this.from + share * (this.spanMs - spanMs);
    this.show(from, from + spanMs);
  }

  /** Pan so that some of this stretch is in sight. */
  reveal(from, to) {
    if (to > this.from && from < this.to) return;
    this.show(from - this.spanMs / 2, from + this.spanMs / 2);
  }

  /** Catch up with the present, if it follows. */
  advance() {
    if (!this.isFollowing) return;
    const isStretching = this.isAutomatic && this.spanMs < STRETCH_MS;
    const stretchedMs = Math.min(now() - this.from, STRETCH_MS);
    [this.from, this.to] = upToNow(isStretching ? stretchedMs : this.pastMs);
  }

  #set(from, to, mode) {
    const spanMs = allowed(to - from);
    // The server knows no time before 1970, and the page asks for some beyond what it shows.
    this.from = clamp((from + to - spanMs) / 2, 2 * spanMs, LATEST_MS);
    this.to = this.from + spanMs;
    Object.assign(this, mode);
    this.#onMove();
  }
}

function allowed(spanMs) {
  return clamp(spanMs, SHORTEST_MS, LONGEST_MS);
}

function upToNow(pastMs) {
  const spanMs = allowed(Math.max(pastMs, SHORTEST_FOLLOWED_MS) / (1 - AHEAD));
  const to = now() + spanMs * AHEAD;
  return [to - spanMs, to];
}
