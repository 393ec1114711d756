// The panel about the selected node.

import { get } from "../../lib/api.js";
import { h, patch } from "../../lib/dom.js";
import { bareName, moment, number, took } from "../../lib/format.js";
import { live, watch } from "../../lib/live.js";
import { href } from "../../lib/router.js";
import { badge } from "../../lib/states.js";
import { jobActions } from "../../ui/actions.js";
import { facts } from "../../ui/blocks.js";
import { icon, iconButton } from "../../ui/icons.js";
import { jobLink, prose, runLink, since } from "../../ui/text.js";
import { columnList, neighbourList } from "./neighbours.js";
import { dateOf } from "./scene.js";
import { SIDES, sizeOf, stateWords } from "./words.js";

const MOST_OWNERS = 8;

export class Panel {
  element = h("aside.node-panel", { "aria-label": "Selection", hidden: true });
  #scene;
  #steering;
  #relatives;
  #run;
  #columns;
  #impact;

  constructor(page, scene, steering) {
    this.#scene = scene;
    this.#steering = steering;
    this.#relatives = follower(page.signal, () => this.sync());
    this.#run = follower(page.signal, () => this.sync());
    this.#columns = follower(page.signal, () => this.sync());
    this.#impact = follower(page.signal, () => this.sync());
  }

  sync() {
    const [node, { graph }] = [this.#steering.selected, this.#scene];
    this.element.hidden = !node || !graph;
    if (this.element.hidden) return;
    patch(this.element,
      h("header",
        icon(node.kind),
        h("h2.name.grow", node.column ?? node.name),
        iconButton("close", "Close", () => this.#steering.select(null))),
      node.of ? this.#aboutColumn(node) : this.#aboutWhole(node),
      this.#columnsOf(node.of ?? node.key, node.column),
      h("footer.row", this.#links(node)),
    );
  }

  #aboutWhole(node) {
    const { at, era } = this.#scene;
    const asked = { name: node.key, at: dateOf(at) };
    const relatives = this.#relatives(node.key, era, "lineage/relatives", asked);
    const isJob = node.kind === "job";
    const run = isJob && node.number && this.#run(node.number, node.state, `runs/${node.number}`);
    const job = isJob && at === null && live.jobs.get(node.name);
    return [
      h("section",
        h("p.row",
          badge(node.state, stateWords(node)),
          at !== null && h("span.muted.numeric", `at ${moment(at)}`)),
        h("p.reason", job ? prose(job.reason) : run && pastReason(node, run)),
        job && h("div.row", jobActions(job))),
      h("section", facts([
        ["Owner", node.owner],
        ["Tags", node.tags.map((tag) => [h("span.chip", tag), " "])],
        [runTitle(node, at), run && aboutRun(run, at)],
      ])),
      Object.keys(SIDES).map((side) => this.#side(node, side, relatives?.[SIDES[side]])),
    ];
  }

  #aboutColumn(node) {
    const [{ at, era }, isOfDataset] = [this.#scene, node.of.startsWith("dataset:")];
    const asked = { dataset: node.of, column: node.column, at: dateOf(at) };
    const impact = isOfDataset && this.#impact(node.key, era, "impact", asked);
    return [
      h("section", facts([
        [isOfDataset ? "Column of" : "Field of", h("span.name", bareName(node.of))],
        ["Owner", node.owner],
      ])),
      impact && hurtBy(impact),
      Object.keys(SIDES).map((side) => node[side].length > 0 && this.#side(node, side)),
    ];
  }

  #columnsOf(key, current) {
    if (!key.startsWith("dataset:")) return null;
    const { at, era } = this.#scene;
    const columns = this.#columns(key, era, "lineage/columns", { dataset: key, at: dateOf(at) });
    return columnList(columns, current, (column) => this.#steering.follow(key, column));
  }

  #side(node, side, found) {
    const [word, hidden, owners] = [SIDES[side], node.hidden[side], found?.owners ?? []];
    const onclick = () => this.#steering.toggle(node, side);
    const toggle = h("button.button.quiet",
      { onclick, "aria-label": `${hidden ? "Expand" : "Collapse"} ${word}` },
      hidden ? `+${number(hidden)}` : "Collapse");
    return h(`section.side.${word}`,
      h("div.row",
        h("h3", word),
        h("span.muted.grow", found && sizeOf(found)),
        (hidden > 0 || this.#steering.expanded[side].has(node.key)) && toggle),
      ownerChips(owners),
      neighbourList(node, side, this.#scene.graph, (other) => this.#steering.select(other)),
    );
  }

  #links(node) {
    const onclick = () => this.#steering.centreOn(node.key);
    const isCentre = node === this.#scene.graph.centre;
    const key = node.of ?? node.key;
    const details = href(`/${key.split(":")[0]}`, { name: bareName(key) });
    const hasRuns =
      node.state !== "imported" && !(node.imported && node.state === "gone") && !node.of;
    return [
      h("a.button", { href: details }, icon("open"), "Details"),
      hasRuns && h("a.button", { href: href("/", { related: key }) }, icon("timeline"), "Timeline"),
      !isCentre && h("button.button", { onclick }, icon("lineage"), "Focus"),
    ];
  }
}

/**
 * A function that gives what the server last said about a subject, if it has said anything yet. It
 * asks again, and then calls `onLoad`, whenever the subject or the stamp is another.
 */
function follower(signal, onLoad) {
  let [wanted, known] = [null, null];
  const refresh = watch(signal, async () => {
    if (!wanted) return;
    const { subject, path, params } = wanted;
    known = { subject, answer: await get(path, params, signal) };
    onLoad();
  }, { onError: () => {} });
  return (subject, stamp, path, params) => {
    const isSame = wanted?.subject === subject && wanted.stamp === stamp;
    wanted = { subject, stamp, path, params };
    if (!isSame) refresh();
    return known?.subject === subject ? known.answer : null;
  };
}

function hurtBy({ columns, jobs, datasets, by_owner: byOwner }) {
  const size = { columns: columns.length, jobs: jobs.length, datasets: datasets.length };
  const owners = Object.entries(byOwner).map(([owner, nodes]) => [owner, nodes.length]);
  const isHarmless = !Object.values(size).some(Boolean);
  return h("section", { "aria-label": "If it changes" },
    h("h3", "If it changes"),
    h("p.muted",
      isHarmless ? "Nothing is known to be made from it." : `It reaches ${sizeOf(size)}.`),
    h("p.muted", "Filters and joins on it are not followed. For those, look at the whole table."),
    ownerChips(owners.sort(([, a], [, b]) => b - a)));
}

function ownerChips(owners) {
  const chip = ([owner, count]) => h("span.chip", owner, " ", h("b", number(count)));
  return h("p.owners",
    owners.slice(0, MOST_OWNERS).map(chip),
    owners.length > MOST_OWNERS && h("span.muted", `and ${owners.length - MOST_OWNERS} more`));
}

function pastReason({ state }, run) {
  if (state === "blocked") return ["By the failure of ", jobLink(run.job, run.partition), "."];
  if (state === "failed" || state === "waiting") {
    return [run.partition, run.error ?? run.state].filter(Boolean).join(": ");
  }
  return `${state === "running" ? "Cause" : "Cause of its last run"}: ${run.cause}`;
}

function runTitle({ state }, at) {
  if (state === "running") return "Run";
  return state === "blocked" && at !== null ? "Failed run" : "Last run";
}

function aboutRun(run, at) {
  const began = at === null ? since(run.started_at) : moment(run.started_at);
  return [runLink(run.id), h("span.muted", " · ", began, run.ended_at && ` · ${took(run)}`)];
}
