// Choosing the window from the runs, so that the screen has something on it.

import { live, watch } from "../../lib/live.js";
import { isExternalNews } from "../../lib/news.js";
import { now } from "../../lib/session.js";
import { endOf } from "./geometry.js";

/** The server ends its window at the present only if something ran lately. */
const PRESENT_MS = 3000;
const CHAIN_MARGIN = 0.12;

export class Framing {
  #chart;
  #latest = 0;
  #asking = null;
  #lastFullTop = null;
  /** Whether the lanes that were last asked about have ever run. */
  hasRuns = true;

  constructor(signal, chart) {
    this.#chart = chart;
    // A new job's first run can be heard of before the job.
    const isNear = (job) => !live.jobs.has(job) || chart.jobsNear(0).includes(job);
    watch(signal, () => this.#reconsider(), {
      events: (event) =>
        isExternalNews(event) || (event.kind === "run.started" && isNear(event.job)),
    });
  }

  /** The recent runs of the lanes in sight. */
  recent() {
    return this.#surveyed(({ from, to, first }) => {
      this.hasRuns = Boolean(first);
      this.#chart.view.adopt(from, to, now() - to < PRESENT_MS);
    });
  }

  /** All of their runs. */
  everything() {
    const { view } = this.#chart;
    return this.#surveyed(({ from, to, first, last }) => view.fit(first ?? from, last ?? to));
  }

  /** The selected run's chain, or if that is still going on, from its start to the present. */
  chain() {
    const { selection, view } = this.#chart;
    const bars = [...selection.bars.values()];
    const roots = selection.links.filter((link) => !link.cause);
    const from = Math.min(...bars.map((bar) => bar.queued), ...roots.map((link) => link.at));
    if (bars.some((bar) => !bar.end)) view.adopt(from, now(), true);
    else view.fit(from, Math.max(...bars.map(endOf)), CHAIN_MARGIN);
  }

  /** Follows each frame. A view that nobody chose is chosen again once its runs have slid out. */
  keepFull({ isBlank, hasBars }) {
    const { view, topIndex, selection } = this.#chart;
    const hasSlidOut = isBlank && this.#lastFullTop === topIndex;
    if (hasSlidOut && view.isAutomatic && view.isFollowing && !selection.id) this.recent();
    this.#lastFullTop = hasBars ? topIndex : null;
  }

  /** Someone has moved the view, so an answer that is still to come is no longer wanted. */
  giveWay() {
    this.#latest++;
  }

  /** A window on the past, or on nothing, was only the best there was until something ran. */
  async #reconsider() {
    if (!this.#asking) return;
    await this.#asking;
    const { view, selection, hasWindow } = this.#chart;
    const isMakeshift = view.isAutomatic && !(view.isFollowing && this.hasRuns);
    if (!hasWindow || (isMakeshift && !selection.id)) await this.recent();
  }

  #surveyed(use) {
    const own = ++this.#latest;
    const { lanes } = this.#chart;
    this.#asking = lanes.survey(this.#chart.jobsNear(0)).then(
      (found) => own === this.#latest && use(found),
      // The frame says so if the server is away, and a gap follows when it is back.
      () => {},
    );
    return this.#asking;
  }
}
