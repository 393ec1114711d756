// Owners, namespaces and terms: where each has its page.

import { h } from "../lib/dom.js";
import { href } from "../lib/router.js";

export const GROUP_KINDS = {
  owner: { title: "Owner", icon: "user", path: "/owner", parameter: "name" },
  namespace: { title: "Namespace", icon: "folder", path: "/namespace", parameter: "name" },
  term: { title: "Term", icon: "book", path: "/glossary", parameter: "term" },
};

export function groupUrl(kind, name) {
  return href(GROUP_KINDS[kind].path, { [GROUP_KINDS[kind].parameter]: name });
}

export function groupLink(kind, name) {
  return name && h("a.name", { href: groupUrl(kind, name) }, name);
}
