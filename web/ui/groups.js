// Owners, namespaces and terms: where each has its page, and what outdates it.

import { h } from "../../lib/dom.js";
import { href } from "../../lib/router.js";
import { rewires } from "../details/hints.js";

export const KINDS = {
  owner: { title: "Owner", icon: "user", path: "/owner", parameter: "name" },
  namespace: { title: "Namespace", icon: "folder", path: "/namespace", parameter: "name" },
  term: { title: "Term", icon: "book", path: "/glossary", parameter: "term" },
};

export function groupUrl(kind, name) {
  return href(KINDS[kind].path, { [KINDS[kind].parameter]: name });
}

export function groupLink(kind, name) {
  return name && h("a.name", { href: groupUrl(kind, name) }, name);
}

export function regroups(event) {
  return rewires(event) || /^(owner|term)\./.test(event.kind);
}
