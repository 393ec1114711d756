// The ways into the catalog: owners, namespaces, the glossary and tags.

import { getAll } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { number } from "../../lib/format.js";
import { watch } from "../../lib/live.js";
import { regroups } from "../../lib/news.js";
import { href } from "../../lib/router.js";
import { mayOperate } from "../../lib/session.js";
import { liveCard } from "../../ui/blocks.js";
import { filterBar } from "../../ui/filters.js";
import { groupLink } from "../../ui/groups.js";
import { table } from "../../ui/tables.js";
import { prose } from "../../ui/text.js";
import { editTerm } from "./term-dialog.js";

const MOST_SHOWN = 200;

const SECTIONS = {
  term: {
    title: "Glossary", draw: terms,
    empty: "Say what a word means with `sched glossary set`, " +
      "and give it to a dataset with `sched dataset set NAME --term WORD`.",
  },
  owner: { title: "Owners", draw: owners, empty: "Every job has one, and so may a dataset." },
  namespace: {
    title: "Namespaces", draw: namespaces,
    empty: "Name a job like `billing/payments`, or use `sched namespace set`.",
  },
  tag: { title: "Tags", draw: tags, empty: "Label jobs and datasets with `--tag`." },
};

export default function (page) {
  const found = {};
  const cards = Object.fromEntries(
    Object.entries(SECTIONS).map(([kind, { title }]) => [kind, liveCard(title)]));
  const filters = filterBar(page, { placeholder: "Filter", facets: [], onChange: draw });
  const column = (...kinds) => h("div.cards", kinds.map((kind) => cards[kind].element));
  page.setTitle("Catalog");
  page.root.append(h("div.document.subject.directory",
    h("div.heading", h("h1", "Catalog"), h("div.row", filters.element)),
    h("div.columns", column("owner", "term"), column("namespace", "tag"))));

  function draw() {
    const wanted = (page.params.get("q") ?? "").toLowerCase();
    const matches = ({ name, description, synonyms }) =>
      [name, description, ...synonyms].some((text) => text.toLowerCase().includes(wanted));
    for (const [kind, all] of Object.entries(found)) {
      const shown = all.filter(matches);
      const adding = kind === "term" && mayOperate() &&
        h("button.button", { onclick: () => editTerm() }, "Add a term");
      cards[kind].draw([number(shown.length), adding], content(SECTIONS[kind], all, shown));
    }
  }

  watch(page.signal, async () => {
    const load = async (kind) => (found[kind] = await getAll("directory", { kind }, page.signal));
    await Promise.all(Object.keys(SECTIONS).map(load));
    draw();
  }, { events: regroups });
}

function content({ draw, empty }, all, shown) {
  if (!shown.length) return h("p.empty", all.length ? "None matches." : prose(empty));
  const left = shown.length - MOST_SHOWN;
  return [
    draw(shown.slice(0, MOST_SHOWN)),
    left > 0 && h("p.empty", `${number(left)} more. Filter to find them.`),
  ];
}

const name = ["Name", (group) => groupLink(group.kind, group.name), ".named"];
const count = (title, key) => [title, (group) => number(group[key]), ".amount"];
const counts = [count("Jobs", "jobs"), count("Datasets", "datasets")];

function owners(groups) {
  const about = ({ description, contacts }) => description || contacts.join(", ");
  return table([name, groups.some(about) && ["About", about, ".clips.muted"], ...counts], groups);
}

function namespaces(groups) {
  const owner = (group) => groupLink("owner", group.owner);
  return table([name, groups.some(owner) && ["Owner", owner, ".clips"], ...counts], groups);
}

function terms(groups) {
  const meaning = ["Meaning", ({ description }) => description, ".clips"];
  return table([name, meaning, count("Datasets", "datasets")], groups);
}

function tags(groups) {
  const chip = ({ name: tag, jobs, datasets }) =>
    h("a.chip", { href: href(datasets > jobs ? "/datasets" : "/jobs", { tag }) },
      tag, " ", h("b.numeric", number(jobs + datasets)));
  return h("div.body.chips", groups.map(chip));
}
