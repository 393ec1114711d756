// Fetching the pages of a log that a sheet needs, one request at a time.

import { get } from "../lib/api.js";
import { onResize } from "../lib/dom.js";
import { on } from "../lib/live.js";
import { delay } from "../lib/timers.js";

const FOLLOW_MS = 120;
/** While the end is out of sight, only the size is kept current. */
const GLANCE_MS = 2000;
const RETRY_MS = 1000;
const LINES = 400;

export class Reader {
  /** The last page's, or null until there is one. */
  log = null;
  error = null;
  /** Whether the view stays at the end. */
  isFollowing = true;
  #runId;
  #sheet;
  #signal;
  #onChange;
  /** Where to go next: `{offset, atTop}`, or `{}` for the end. */
  #target = {};
  #askedAt = 0;
  #isFlooded = false;
  #wake = () => {};

  constructor(signal, runId, sheet, onChange) {
    [this.#signal, this.#runId, this.#sheet, this.#onChange] = [signal, runId, sheet, onChange];
    sheet.element.addEventListener("scroll", () => this.#moved(), { passive: true });
    onResize(sheet.element, () => this.relaid(), signal);
    document.addEventListener("visibilitychange", () => this.#wake(), { signal });
    on("events", ({ runs }) => runs.some(({ id }) => id === runId) && this.#askSoon(), signal);
    queueMicrotask(() => this.#keepLoading());
  }

  get hasEnd() {
    return this.#sheet.end >= this.log?.size_bytes;
  }

  get isWhole() {
    return this.hasEnd && this.#sheet.start === 0;
  }

  goTo(offset, { atTop = false } = {}) {
    const isAtHand = this.#sheet.start <= offset && offset < this.#sheet.end;
    this.isFollowing = false;
    this.#target = isAtHand ? null : { offset, atTop };
    if (isAtHand) this.#sheet.reveal(offset, { atTop });
    this.relaid();
  }

  follow() {
    this.isFollowing = true;
    this.#target = this.hasEnd ? null : {};
    this.#askSoon();
    this.relaid();
  }

  hold() {
    this.isFollowing = false;
    this.#onChange();
  }

  relaid() {
    if (this.isFollowing) this.#sheet.scrollTo(this.#sheet.element.scrollHeight);
    this.#onChange();
    this.#wake();
  }

  #askSoon() {
    this.#askedAt = -Infinity;
    this.#wake();
  }

  #moved() {
    this.#noticeScrolling();
    this.#onChange();
    this.#wake();
  }

  #noticeScrolling() {
    const downPx = this.#sheet.takeScrollPx();
    const { isAtBottom } = this.#sheet;
    if (downPx < 0 && !isAtBottom) this.isFollowing = false;
    if (downPx > 0 && isAtBottom && this.hasEnd && !this.#target) this.isFollowing = true;
  }

  async #keepLoading() {
    while (!this.#signal.aborted) {
      try {
        await this.#step();
      } catch (error) {
        if (this.#signal.aborted) return;
        if (error.status === undefined) throw error;
        if (error.status < 400 || error.status >= 500) {
          await delay(RETRY_MS);
          continue;
        }
        this.error = error;
        return this.#onChange();
      }
    }
  }

  #step() {
    const sheet = this.#sheet;
    if (document.hidden) return this.#rest();
    if (this.#target) return this.#jump(this.#target);
    if (sheet.start > 0 && sheet.isNearTop) return this.#loadEarlier();
    const wantsEnd = this.isFollowing || sheet.isNearBottom;
    if (wantsEnd && !this.hasEnd && !this.log.running) return this.#loadLater();
    if (!this.log.running) return this.#rest();
    const waitMs = this.#askedAt + (wantsEnd ? FOLLOW_MS : GLANCE_MS) - performance.now();
    if (waitMs > 0) return this.#rest(waitMs);
    this.#askedAt = performance.now();
    return wantsEnd ? this.#loadLater() : this.#fetch({ limit: 1 }).then(this.#onChange);
  }

  async #jump(target) {
    const { offset } = target;
    const later = await this.#fetch({ offset });
    const isInside = offset !== undefined && later.start > 0;
    const earlier = isInside ? [await this.#fetch({ before: later.start, limit: LINES / 2 })] : [];
    if (target !== this.#target) return;
    this.#target = null;
    this.#sheet.replace(...earlier, later);
    if (offset !== undefined) this.#sheet.reveal(offset, target);
    this.relaid();
  }

  async #loadEarlier() {
    const page = await this.#fetch({ before: this.#sheet.start });
    this.#noticeScrolling();
    // A run that begins again, after a power cut, starts its log anew.
    if (page.size_bytes < this.#sheet.start) this.#target ??= {};
    this.#sheet.prepend(page);
    this.relaid();
  }

  /** Of a command that prints more than a page between two requests, only the newest is shown. */
  async #loadLater() {
    const sheet = this.#sheet;
    const skips = this.isFollowing && this.#isFlooded;
    const page = await this.#fetch(skips ? {} : { offset: sheet.resumption });
    this.#noticeScrolling();
    this.#isFlooded = page.end < page.size_bytes || page.start > sheet.end;
    if (page.end === sheet.end && page.running) return;
    if (page.start <= sheet.end && page.size_bytes >= sheet.end) sheet.append(page);
    else if (this.isFollowing) sheet.replace(page);
    this.relaid();
  }

  async #fetch(params) {
    const page = await get(`runs/${this.#runId}/log`, { limit: LINES, ...params }, this.#signal);
    this.log = page;
    return page;
  }

  #rest(mostMs) {
    return new Promise((resolve) => {
      const timer = mostMs && setTimeout(resolve, mostMs);
      this.#wake = () => resolve(clearTimeout(timer));
    });
  }
}
