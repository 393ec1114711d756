"""Lineage as text: a tree for people, DOT for Graphviz, and Mermaid for Markdown."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from scheduler.lineage.shapes import DECLARATION, Edge, Lineage, Node, NodeListing

#: Deeper branches stop moving right, or a long chain would print megabytes of spaces.
_WIDEST_INDENT = 120

_SOLID = ("input", "output", "feeds")
_DOERS = ("job", "run")

_Branches = Mapping[Node, Sequence[tuple[Node, str]]]


def tree(lineage: Lineage, start: Node | None) -> Iterator[str]:
    below: dict[Node, list[tuple[Node, str]]] = defaultdict(list)
    above: dict[Node, list[tuple[Node, str]]] = defaultdict(list)
    for edge in sorted(lineage.edges, key=lambda edge: edge.nodes):
        first, second = edge.nodes
        below[first].append((second, _note(edge)))
        above[second].append((first, _note(edge)))
    labels = {Node(n.kind, n.name): _label(n) for n in lineage.nodes}
    if start is None:
        shown: set[Node] = set()
        for node in sorted(labels, key=lambda node: bool(above[node])):
            if node not in shown:
                yield from _branches(node, below, labels, shown)
        return
    sides = [side for side in (("Upstream", above), ("Downstream", below)) if side[1][start]]
    for title, branches in sides:
        yield f"{title}:"
        yield from _branches(start, branches, labels, set())
    if not sides:
        yield labels[start]


def dot(lineage: Lineage) -> Iterator[str]:
    ids = _ids(lineage)
    yield "digraph lineage {"
    yield "  rankdir=LR;"
    for node, identifier in zip(lineage.nodes, ids.values(), strict=True):
        label = _marked(node).replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;")
        shape = "box" if node.kind in _DOERS else "note"
        yield f'  {identifier} [label="{label}", shape={shape}];'
    for edge in lineage.edges:
        style = "" if edge.role in _SOLID else " [style=dashed]"
        yield f"  {' -> '.join(ids[node] for node in edge.nodes)}{style};"
    yield "}"


def mermaid(lineage: Lineage) -> Iterator[str]:
    ids = _ids(lineage)
    yield "flowchart LR"
    for node, identifier in zip(lineage.nodes, ids.values(), strict=True):
        label = re.sub(r'["#&<>`*\\]', lambda match: f"#{ord(match[0])};", _marked(node))
        yield (
            f'  {identifier}["{label}"]' if node.kind in _DOERS else f'  {identifier}[("{label}")]'
        )
    for edge in lineage.edges:
        arrow = " --> " if edge.role in _SOLID else " -.-> "
        yield "  " + arrow.join(ids[node] for node in edge.nodes)


def _label(node: NodeListing) -> str:
    name = f"[{node.name}]" if node.kind in _DOERS else _marked(node)
    return f"{name} {node.owner}" if node.owner and (node.kind in _DOERS or node.imported) else name


def _marked(node: NodeListing) -> str:
    marks = [node.form] if node.form and node.form != "table" else []
    marks += ["gone"] if node.gone else []
    return f"{node.name} ({', '.join(marks)})" if marks else node.name


def _note(edge: Edge) -> str:
    notes = ["uses"] if edge.role == "uses" else []
    notes += [edge.source] if edge.source not in (DECLARATION, "run") else []
    return f" ({', '.join(notes)})" if notes else ""


def _ids(lineage: Lineage) -> dict[Node, str]:
    return {Node(node.kind, node.name): f"n{i}" for i, node in enumerate(lineage.nodes)}


def _branches(
    root: Node, branches: _Branches, labels: Mapping[Node, str], shown: set[Node]
) -> Iterator[str]:
    todo = [(root, "", "", "")]
    while todo:
        node, note, lead, indent = todo.pop()
        repeated = node in shown and branches[node]
        notes = note + (" (see above)" if repeated else "")
        yield f"{lead}{labels[node]}{notes}"
        if node in shown:
            continue
        shown.add(node)
        indent = indent[:_WIDEST_INDENT]
        for position, (child, note) in enumerate(reversed(branches[node])):
            corner, rail = ("├─ ", "│  ") if position else ("└─ ", "   ")
            todo.append((child, note, indent + corner, indent + rail))
