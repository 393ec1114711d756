"""Which checks a change to some data calls for."""

from collections import defaultdict
from collections.abc import Iterable

from scheduler.core.checks import Check, Inspection
from scheduler.core.graph import Graph
from scheduler.core.names import Name, parse
from scheduler.core.partitions import Partition, family_of, parse_partition, template_of


class Coverage:
    """The preventive checks of the datasets in a graph."""

    def __init__(self, checks: Iterable[Check], graph: Graph, root: str) -> None:
        self._graph = graph
        self._root = root
        self.checks: dict[str, tuple[Check, ...]] = {}
        for check in checks:
            if check.is_preventive and check.dataset in graph.names:
                self.checks[check.dataset] = (*self.checks.get(check.dataset, ()), check)
        #: By declared name, those with checks that share data with it.
        self.guards: dict[str, list[str]] = defaultdict(list)
        for text in self.checks:
            for other in graph.overlaps[text]:
                self.guards[other].append(text)

    def of_writes(self, outputs: Iterable[str], partition: str = "") -> list[Inspection]:
        """Those of every dataset that shares data with a task's outputs, however it is spelled."""
        guarded = [output for output in outputs if family_of(output) in self.guards]
        touched = touched_by(guarded, partition, self._graph, self._root)
        return [
            Inspection(text, keys.text, self.checks[text])
            for text, keys in touched
            if text in self.checks
        ]


def touched_by(
    outputs: Iterable[str], partition: str, graph: Graph, root: str
) -> list[tuple[str, Partition]]:
    """The datasets that a task writes to, each with the keys that this gives it."""
    names = (n for each in outputs for n in _spellings(family_of(each), partition, graph, root))
    return list(dict.fromkeys(each for name in names for each in graph.touched(name)))


def _spellings(output: str, partition: str, graph: Graph, root: str) -> list[Name]:
    # A run may outlast the definition that declared its output.
    spellings = graph.spellings(output) if output in graph.names else (parse(output, root),)
    if not (template := template_of(output)):
        return list(spellings)
    filled = template.name_of(parse_partition(partition), root)
    below = filled.base[len(spellings[0].base) :]
    return [filled.rebased((*each.base, *below)) for each in spellings]
