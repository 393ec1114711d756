"""The lineage graph of jobs and datasets, on networkx."""

import copy
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import NamedTuple

from scheduler.core.definitions import Definitions
from scheduler.core.findings import Sighted
from scheduler.core.graph import Graph
from scheduler.core.names import parse
from scheduler.core.partitions import family_of
from scheduler.core.trie import Trie
from scheduler.lineage.found import Found
from scheduler.lineage.messages import with_messages
from scheduler.lineage.owners import owners_of
from scheduler.lineage.shapes import (
    DECLARATION,
    Edge,
    Impact,
    Lineage,
    Node,
    NodeListing,
    role_between,
)
from scheduler.lineage.spellings import DeclaredSpellings


class Hop(NamedTuple):
    """From one dataset to the next. A job that leads nowhere is an end itself."""

    start: Node
    job: Node | None
    end: Node
    source: str


class LineageGraph:
    """Declared lineage, and on top of it what was found. Threads may share it: it never changes."""

    def __init__(self, definitions: Definitions, declared: Graph, found: Found, root: str) -> None:
        import networkx as nx  # large, and a server may never be asked for lineage

        self._definitions = definitions
        self._declared = declared
        self._root = root
        self._graph: nx.DiGraph[Node] = nx.DiGraph()
        self._spellings = DeclaredSpellings(declared)
        self._graph.add_nodes_from(map(self._dataset, declared.names))
        self._read = {text for job in declared.jobs.values() for text in job.reads}
        for name in declared.order:
            self._add_job(name)
        self._sighted: dict[Node, Sighted] = {}
        self._found_names: Trie[str] = Trie()
        self._add_found(with_messages(found, definitions))

    def __contains__(self, node: Node) -> bool:
        return self.drawn_as(node) in self._graph

    def __iter__(self) -> Iterator[Node]:
        return iter(self._graph)

    def drawn_as(self, node: Node) -> Node:
        """A table that is declared under several spellings is one node."""
        return self._dataset(node.name) if node.kind == "dataset" else node

    def table_of(self, node: Node) -> Node:
        """The same for all the spellings and partitions of a table, which share its columns."""
        is_dataset = node.kind == "dataset"
        return Node("dataset", self._spellings.table_of(node.name)) if is_dataset else node

    def seen_from(self, dataset: Node) -> "LineageGraph":
        """With one dataset connected to the readers and writers of the names that share its data.

        Sharing is not transitive, so these edges would mislead if every dataset had them.
        """
        dataset, edges = self.drawn_as(dataset), []
        for other in self._sharing(dataset):
            edges += [(dataset, other)] if self._is_read(other) else []
            edges += [(writer, dataset) for writer in self._writers(other) if writer != dataset]
        edges = [edge for edge in edges if not self._graph.has_edge(*edge)]
        if not edges and dataset in self._graph:
            return self
        wider = copy.copy(self)
        wider._graph = self._graph.copy()
        wider._graph.add_node(dataset)
        wider._graph.add_edges_from(edges, role="overlap", source=DECLARATION)
        return wider

    def hops(self, node: Node, *, downwards: bool) -> Iterator[Hop]:
        beyond = self._graph.succ if downwards else self._graph.pred
        for near, edge in beyond[node].items():
            job = near if near.kind == "job" and node.kind == "dataset" else None
            for far in (beyond[job] or [job]) if job else [near]:
                start, end = (node, far) if downwards else (far, node)
                reading = self._graph.get_edge_data(start, job, edge) if job else edge
                yield Hop(start, job, end, reading["source"])

    def whole(self) -> Lineage:
        return self.part(self._graph.nodes)

    def around(self, start: Node, *, up: bool, down: bool, depth: int | None) -> Lineage:
        return self.part(self.reached(start, up=up, down=down, depth=depth))

    def reached(self, start: Node, *, up: bool, down: bool, depth: int | None) -> set[Node]:
        """`depth` counts jobs, and edges that stand for one. The start is among them."""
        import networkx as nx

        cutoff = None if depth is None else 2 * depth + (start.kind == "job")
        reached = {start := self.drawn_as(start)}
        for wanted, graph in ((up, self._graph.reverse(copy=False)), (down, self._graph)):
            if wanted:
                reached.update(nx.single_source_dijkstra_path_length(graph, start, cutoff, _steps))
        return reached

    def expanded(self, shown: set[Node], up: Collection[Node], down: Collection[Node]) -> set[Node]:
        """With the neighbours of some nodes, as far as the next datasets. One that is not shown,
        even after the others are expanded, is passed over.
        """
        shown = set(shown)
        waiting = {(node, True) for node in up} | {(node, False) for node in down}
        while ready := {each for each in waiting if each[0] in shown}:
            waiting -= ready
            for node, is_up in ready:
                depth = int(node.kind == "dataset")
                shown |= self.reached(node, up=is_up, down=not is_up, depth=depth)
        return shown

    def hidden_beside(self, node: Node, shown: set[Node]) -> tuple[int, int]:
        """How many of its neighbours upstream, and downstream, are not shown."""
        above, below = self._graph.predecessors(node), self._graph.successors(node)
        return len(set(above) - shown), len(set(below) - shown)

    def tags_of(self, node: Node) -> tuple[str, ...]:
        defined = self._declared.jobs if node.kind == "job" else self._definitions.datasets
        return defined[node.name].tags if node.name in defined else ()

    def impact(self, start: Node, *, upwards: bool = False) -> Impact:
        """All that lies downstream, or else all that lies upstream."""
        return self.impact_on(self.beyond(start, upwards=upwards), [])

    def beyond(self, start: Node, *, upwards: bool = False) -> set[Node]:
        import networkx as nx

        return (nx.ancestors if upwards else nx.descendants)(self._graph, self.drawn_as(start))

    def impact_on(self, nodes: Iterable[Node], columns: list[str]) -> Impact:
        found = [self.listing(node) for node in sorted(nodes)]
        by_owner: dict[str, list[NodeListing]] = {}
        for node in found:
            if node.owner:
                by_owner.setdefault(node.owner, []).append(node)
        return Impact(
            datasets=[node.name for node in found if node.kind == "dataset"],
            jobs=[node.name for node in found if node.kind == "job"],
            owners=sorted(by_owner),
            by_owner=dict(sorted(by_owner.items())),
            columns=columns,
        )

    def part(self, nodes: Collection[Node]) -> Lineage:
        ordered = sorted(nodes)
        edges = [
            Edge(start.name, end.name, data["source"], data["role"], start.kind, end.kind)
            for start, end, data in self._graph.edges(ordered, data=True)
            if end in nodes
        ]
        return Lineage([self.listing(node) for node in ordered], edges)

    def listing(self, node: Node) -> NodeListing:
        if node.kind == "job" and (job := self._declared.jobs.get(node.name)):
            return NodeListing(*node, job.owner)
        asked, node = node, self.drawn_as(node)
        sighted, is_dataset = self._sighted.get(node), node.kind == "dataset"
        owners = self._owners_of(node.name) if is_dataset else []
        if sighted and not owners:
            makers = (each for each in self._graph.pred[node] if is_dataset and each.kind == "job")
            named = (sighted.owner, *(self.listing(maker).owner for maker in makers))
            owners = [owner for owner in named if owner]
        is_declared = is_dataset and node.name in self._declared.names
        source = sighted.source if sighted and not is_declared else None
        form, gone = (sighted.form, sighted.gone_at is not None) if sighted else (None, False)
        return NodeListing(*asked, owners[0] if owners else None, source, None, form, gone)

    def gone_at(self, node: Node) -> float | None:
        return sighted.gone_at if (sighted := self._sighted.get(node)) else None

    def description(self, node: Node) -> str:
        """What an import said of it."""
        return sighted.description if (sighted := self._sighted.get(node)) else ""

    def _dataset(self, text: str) -> Node:
        return Node("dataset", self._spellings.chosen.get(text, text))

    def _owners_of(self, dataset: str) -> list[str]:
        """An owner may have been declared under any of its spellings."""
        settings = self._definitions.datasets
        owned = (t for t in self._spellings.all_of(dataset) if t in settings and settings[t].owner)
        return owners_of(next(owned, dataset), self._definitions, self._declared)

    def _add_job(self, name: str) -> None:
        job, node = self._declared.jobs[name], Node("job", name)
        self._graph.add_node(node)
        derived = set(map(family_of, job.derived))
        inputs = set(job.inputs)
        reads, outputs = (set(map(self._dataset, texts)) for texts in (job.reads, job.outputs))

        def add(start: Node, end: Node, role: str, text: str) -> None:
            source = "sql" if text in derived else DECLARATION
            self._graph.add_edge(start, end, role=role, source=source)

        for text in job.reads:
            starts_it = text in inputs and not self._declared.rewrites(name, text)
            add(self._dataset(text), node, "input" if starts_it else "uses", text)
        for output in job.outputs:
            for text in self._declared.overlaps[output]:
                dataset = self._dataset(text)
                if dataset in outputs:
                    add(node, dataset, "output", output)
                elif text in self._read and dataset not in reads:
                    add(node, dataset, "overlap", output)

    def _add_found(self, found: Found) -> None:
        for each in found.nodes:
            first = self._sighted.setdefault(node := self.drawn_as(Node(*each.node[:2])), each)
            self._sighted[node] = first._replace(
                owner=first.owner or each.owner,
                description=first.description or each.description,
                form=first.form or each.form,
                gone_at=first.gone_at or each.gone_at,
            )
        for link in found.links:
            start, end = self.drawn_as(Node(*link.start[:2])), self.drawn_as(Node(*link.end[:2]))
            if start != end and not self._graph.has_edge(start, end):
                self._graph.add_edge(start, end, role=role_between(start, end), source=link.source)
        self._graph.add_nodes_from(self._sighted)
        datasets = [node for node in self._sighted if node.kind == "dataset"]
        for dataset in datasets:
            self._found_names.add(parse(dataset.name, self._root), dataset.name)
        # As with declared names, what is written feeds every name that is read and shares its data.
        shared = [(dataset, other) for dataset in datasets for other in self._sharing(dataset)]
        edges = [
            (writer, read, {"role": "overlap", "source": self._graph[writer][written]["source"]})
            for pair in shared
            for written, read in (pair, pair[::-1])
            if self._is_read(read)
            for writer in self._writers(written)
            if writer != read and not self._graph.has_edge(writer, read)
        ]
        self._graph.add_edges_from(edges)

    def _sharing(self, dataset: Node) -> list[Node]:
        """The other names for some of its data."""
        name = parse(dataset.name, self._root)
        declared = self._declared.overlaps.get(dataset.name) or self._declared.overlapping(name)
        others = (parse(text, self._root) for text in self._spellings.all_of(dataset.name))
        found = self._found_names.overlapping(name, *others)
        nodes = dict.fromkeys(map(self._dataset, [*declared, *found]))
        return [node for node in nodes if node != dataset]

    def _is_read(self, dataset: Node) -> bool:
        return any(edge["role"] != "overlap" for edge in self._graph.succ[dataset].values())

    def _writers(self, dataset: Node) -> list[Node]:
        """Jobs, or for an edge that stands for one, the datasets that it read."""
        return [n for n, edge in self._graph.pred[dataset].items() if edge["role"] != "overlap"]


def _steps(start: Node, end: Node, edge: Mapping[str, str]) -> int:
    """Going to another name for the same data is no step, and passing a job is two."""
    return 2 if edge["role"] == "feeds" else int(start.kind != end.kind)
