// One owner, namespace or term, with the jobs and datasets that belong to it.

import { get, getAll } from "../../lib/api.js";
import { h, patch } from "../../lib/dom.js";
import { counted, number } from "../../lib/format.js";
import { watch } from "../../lib/live.js";
import { regroups } from "../../lib/news.js";
import { href } from "../../lib/router.js";
import { mayOperate } from "../../lib/session.js";
import { badge } from "../../lib/states.js";
import { card, facts, refusal } from "../../ui/blocks.js";
import { GROUP_KINDS, groupLink } from "../../ui/groups.js";
import { icon } from "../../ui/icons.js";
import { table } from "../../ui/tables.js";
import { datasetLink, jobLink, stampFacts } from "../../ui/text.js";
import directoryPage from "./page.js";
import { editTerm } from "./term-dialog.js";

const MOST_SHOWN = 100;

export default function (page) {
  const kind = Object.keys(GROUP_KINDS).find((each) => GROUP_KINDS[each].path === page.path);
  const name = page.params.get(GROUP_KINDS[kind].parameter);
  if (!name) return directoryPage(page);
  page.setTitle(name);
  watch(page.signal, async () => {
    const [group, members] = await Promise.all([
      get("directory/group", { kind, name }, page.signal),
      getAll("directory/members", { kind, name }, page.signal),
    ]);
    patch(page.root, h("div.document.subject.directory", heading(group), h("div.columns",
      h("div.cards", membersCard(group, members, "dataset"), membersCard(group, members, "job")),
      h("div.cards", aboutCard(group)))));
  }, { events: regroups, onError: (error) => patch(page.root, refusal(error)) });
}

function heading(group) {
  const { title, icon: iconName } = GROUP_KINDS[group.kind];
  const editing = group.kind === "term" && mayOperate() &&
    h("button.button", { onclick: () => editTerm(group) }, icon("edit"), "Edit");
  return h("header.subject-heading",
    h("div.identity",
      h("div.heading", h("h1.name", group.name)),
      h("div.row.about", h("a", { href: "/catalog" }, icon(iconName), title)),
      h("div.description", h("p", group.description))),
    h("div.row.actions", editing));
}

function aboutCard(group) {
  return card("About", null, facts([
    ["Owner", groupLink("owner", group.owner)],
    ["Synonyms", group.synonyms.join(", ")],
    ["Contacts", group.contacts.map((contact) => h("div", contact))],
    ["Datasets", number(group.datasets)],
    ["Jobs", number(group.jobs)],
    ...stampFacts(group.stamps),
  ]));
}

function membersCard(group, members, kind) {
  const own = members.filter((member) => member.kind === kind);
  if (!own.length) return kind === "dataset" && card("Datasets", null, h("p.empty", "None yet."));
  const link = kind === "job" ? jobLink : datasetLink;
  const all = own.length > MOST_SHOWN &&
    h("p.empty", h("a", { href: listUrl(group, kind) }, "See all"));
  const about = ({ description, gone }) => (gone ? badge("gone") : description);
  return card(kind === "job" ? "Jobs" : "Datasets", counted(own.length, kind), table([
    ["Name", ({ name }) => link(name), ".named"],
    own.some(about) && ["Description", about, ".clips.muted"],
    group.kind !== "owner" && ["Owner", ({ owner }) => groupLink("owner", owner)],
  ], own.slice(0, MOST_SHOWN)), all);
}

function listUrl({ kind, name }, memberKind) {
  if (kind === "term") return href("/search", { q: name, term: name });
  return href(`/${memberKind}s`, kind === "owner" ? { owner: name } : { q: name });
}
