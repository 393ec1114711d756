// The graph and its states at the moment that the address names, kept current if that is now.

import { get, query } from "../../lib/api.js";
import { live, on } from "../../lib/live.js";
import { isExternalNews, rewires } from "../../lib/news.js";
import { Graph } from "./graph.js";

export const DEFAULT_DEPTH = 2;

const GRAPHS_KEPT = 12;
/** The states that only the past has, each with the one whose glyph it takes and its words. */
const PAST_STATES = { new: ["waiting", "not yet run"], retrying: ["waiting", "to be retried"] };

/** The parameters that say which part of the graph is meant. */
export function viewOf(params) {
  const name = params.get("name");
  if (!name) return {};
  if (params.has("column")) return { name, column: params.get("column") };
  const [up, down] = [params.getAll("up"), params.getAll("down")];
  return { name, depth: params.get("depth"), expand_up: up, expand_down: down };
}

/** A time in the address, in milliseconds, or null. */
export function timeIn(params, name) {
  const ms = Date.parse(params.get(name));
  return Number.isNaN(ms) ? null : ms;
}

export function dateOf(ms) {
  return ms === null ? null : new Date(ms);
}

export class Scene {
  graph = null;
  /** The moment that the states are of, or null for now. */
  at = null;
  /** It changes with the definitions and with imported lineage, even of what is not shown. */
  era = null;
  /** Whether any run ended in the stretch that the last load asked about. */
  hadRuns = false;
  #page;
  #listeners;
  #graphs = new Map();
  #loading = null;
  #isStale = false;
  #since = null;
  #rewirings = 0;
  #heardMeanwhile = [];

  /**
   * `onLoad()`, `onNews()` when only live states have changed, `onRun(node, wentBadly)` for a run
   * that has just ended, and `onError(error)`.
   */
  constructor(page, listeners) {
    this.#page = page;
    this.#listeners = listeners;
    on("gap", () => this.load(), page.signal);
    on("jobs", ({ jobs }) => jobs.length && this.#isLive && this.#follow([]), page.signal);
    on("events", (news) => this.#hear(news), page.signal);
  }

  /**
   * Catch up with the address. One request is out at a time, so a drag gets as many frames as the
   * server can give. With `since`, runs that ended after it are reported. Resolves when done.
   */
  load(since = null) {
    this.#isStale = true;
    this.#since = since;
    this.#loading ??= this.#catchUp().finally(() => (this.#loading = null));
    return this.#loading;
  }

  get #isLive() {
    return this.graph !== null && this.at === null;
  }

  async #catchUp() {
    while (this.#isStale && !this.#page.signal.aborted) {
      this.#isStale = false;
      try {
        await this.#loadOnce();
      } catch (error) {
        // With no answer at all, the frame says so, and a gap follows once there is one again.
        if (this.#page.signal.aborted || error.status === 0) continue;
        this.graph = null;
        this.#listeners.onError(error);
      }
    }
  }

  async #loadOnce() {
    const { params, signal } = this.#page;
    const at = timeIn(params, "at");
    const asked = { ...viewOf(params), at: dateOf(at) };
    const fetchGraph = async () => this.#keep(await get("lineage/layout", asked, signal));
    this.#heardMeanwhile = [];
    const [answer] = await Promise.all([
      get("lineage/states", { ...asked, since: dateOf(this.#since) }, signal),
      this.#graphs.size || fetchGraph(),
    ]);
    const graph = this.#graphs.get(answer.shape) ?? (await fetchGraph());
    // The definitions changed between the two answers, or another view is wanted by now.
    const isOtherView = query(viewOf(params)) !== query(viewOf(this.#page.params));
    if (graph.shape !== answer.shape || isOtherView) this.#isStale = true;
    else this.#show(graph, at, answer);
  }

  #keep(drawing) {
    const graph = new Graph(drawing);
    this.#graphs.set(graph.shape, graph);
    if (this.#graphs.size > GRAPHS_KEPT) this.#graphs.delete(this.#graphs.keys().next().value);
    return graph;
  }

  #show(graph, at, { era, states, numbers, ran, ran_badly: ranBadly }) {
    Object.assign(this, { graph, at, hadRuns: ran.length + ranBadly.length > 0 });
    this.era = `${era} ${this.#rewirings}`;
    graph.showAsOf(at);
    graph.drawn.forEach((node, i) => {
      [node.state, node.word] = PAST_STATES[states[i]] ?? [states[i], states[i]];
      node.number = numbers[i];
      node.counts = null;
    });
    if (at === null) this.#takeUp(this.#heardMeanwhile);
    this.#listeners.onLoad();
    for (const i of ran) this.#listeners.onRun(graph.drawn[i], false);
    for (const i of ranBadly) this.#listeners.onRun(graph.drawn[i], true);
  }

  #hear({ events, runs }) {
    const aboutData = events.filter((event) => event.dataset);
    if (this.#loading) this.#heardMeanwhile.push(...aboutData);
    if (events.some(rewires)) {
      this.#rewirings++;
      this.load();
    }
    if (!this.#isLive) return;
    // The stream has summaries only of the jobs that are run here.
    const isExternal = (node) => node.kind === "job" && node.imported;
    if (events.some(isExternalNews) && this.graph.nodes.some(isExternal)) this.load();
    // Only the server knows whether a change came in time.
    const isLate = ({ kind, dataset }) =>
      kind === "dataset.late" || this.graph.byKey.get(`dataset:${dataset}`)?.state === "late";
    if (aboutData.some((event) => event.kind.startsWith("dataset.") && isLate(event))) this.load();
    if (aboutData.length) this.#follow(aboutData);
    for (const run of runs.filter((each) => each.ended_at)) {
      const node = this.graph.byKey.get(`job:${run.job}`);
      if (node) this.#listeners.onRun(node, run.state !== "succeeded");
    }
  }

  /** The present comes from the stream alone, so that open pages cost the server nothing. */
  #follow(events) {
    this.#takeUp(events);
    this.#listeners.onNews();
  }

  #takeUp(events) {
    for (const job of live.jobs.values()) {
      const node = this.graph.byKey.get(`job:${job.name}`);
      const { state, counts, last_run: number } = job;
      if (node) Object.assign(node, { state, word: state, counts, number });
    }
    for (const { kind, dataset, text } of events) {
      const node = this.graph.byKey.get(`dataset:${dataset}`);
      if (node?.state === "late") continue;
      if (node && kind === "dataset.changed") {
        node.state = node.word = "present";
        node.number = Number(text.match(/\d+/));
      } else if (node && kind === "dataset.deleted") {
        node.state = node.word = "missing";
      }
    }
  }
}
