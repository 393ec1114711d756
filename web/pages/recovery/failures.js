// A card for each job that has failed, with nothing failed above it.

import { h } from "../../lib/dom.js";
import { counted, number } from "../../lib/format.js";
import { live } from "../../lib/live.js";
import { href } from "../../lib/router.js";
import { glyph } from "../../lib/states.js";
import { rowsOf, textElement } from "../../log/rows.js";
import { jobActions } from "../../ui/actions.js";
import { icon } from "../../ui/icons.js";
import { jobLink, runLink, since, taskOf } from "../../ui/text.js";

const MOST_CARDS = 50;
const MOST_NAMED = 8;

/** Those that block the most come first. A job's failed partitions share a card. */
export function failureCards(failures) {
  const groups = [...Map.groupBy(failures, (failure) => failure.job).values()]
    .map((group) => ({ group, blocks: blocksOf(group) }))
    .sort((a, b) => sizeOf(b.blocks) - sizeOf(a.blocks));
  const more = groups.length - MOST_CARDS;
  return [
    groups.slice(0, MOST_CARDS).map(card),
    more > 0 &&
      h("a", { href: href("/jobs", { state: "failed" }) }, `${counted(more, "more job")} failed`),
  ];
}

function card({ group, blocks }) {
  const [first] = group;
  const partition = group.length === 1 ? first.partition : null;
  const job = { name: first.job, paused: live.jobs.get(first.job)?.paused, state: "failed" };
  return h("section.card.failure", { "data-key": first.job },
    h("header",
      glyph("failed"),
      h("h2", jobLink(first.job, partition)),
      h("span.muted", h("bdi", first.owner), " · ", since(first.at)),
      h("div.extras", jobActions(job, { partition })),
    ),
    h("div.sides",
      h("div.cause",
        h("p.error", first.error),
        first.log.length > 0 && excerptOf(first.log),
        group.length > 1 && partitionsOf(group),
        h("div.row.links",
          runLink(first.run, [icon("log"), `Run ${first.run}`]),
          h("a", { href: href("/", { run: first.run }) }, icon("timeline"), "Timeline"),
          h("a", { href: href("/lineage", { name: `job:${first.job}` }) },
            icon("lineage"), "Lineage"),
        ),
      ),
      h("div.effect", effectOf(blocks)),
    ),
  );
}

function excerptOf(lines) {
  const rows = rowsOf({ style: "", lines: lines.map((text) => ({ text })) });
  return h("pre.excerpt", { tabindex: 0 }, rows.map((row) => h("div", textElement(row))));
}

function partitionsOf(group) {
  const links = group.map((failure) => runLink(failure.run, failure.partition));
  return h("div", h("h3", `${counted(group.length, "partition")} failed`), few(links));
}

export function effectOf(blocks) {
  if (!blocks.size) return h("p.muted", "It blocks nothing.");
  const owners = [...blocks].sort(([, a], [, b]) => b.size - a.size);
  return [
    h("h3", glyph("blocked"), `Blocks ${inWords(blocks)}`),
    h("dl.facts", owners.map(([owner, tasks]) =>
      [h("dt", owner), h("dd", few([...tasks].map(taskLink)))])),
  ];
}

/** The first of many links, and the rest on request. */
function few(links) {
  const rest = links.length > MOST_NAMED + 1 ? links.splice(MOST_NAMED) : [];
  return [
    h("div.names", links),
    rest.length > 0 &&
      h("details", h("summary.muted", `${number(rest.length)} more`), h("div.names", rest)),
  ];
}

function taskLink(label) {
  const { name, partition } = taskOf(label) ?? { name: label };
  return jobLink(name, partition);
}

/** The blocked tasks of several failures or holds, by owner. */
export function blocksOf(group) {
  const blocks = new Map();
  for (const [owner, tasks] of group.flatMap((failure) => Object.entries(failure.blocks))) {
    if (!blocks.has(owner)) blocks.set(owner, new Set());
    for (const task of tasks) blocks.get(owner).add(task);
  }
  return blocks;
}

/** "3 jobs of 2 owners". As on the command line, they are tasks only if one is a partition. */
export function inWords(blocks) {
  const labels = [...blocks.values()].flatMap((tasks) => [...tasks]);
  const noun = labels.some((label) => taskOf(label)?.partition) ? "task" : "job";
  return `${counted(labels.length, noun)} of ${counted(blocks.size, "owner")}`;
}

function sizeOf(blocks) {
  return [...blocks.values()].reduce((sum, tasks) => sum + tasks.size, 0);
}
