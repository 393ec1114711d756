"""Which checks a change to some data calls for."""

from collections import defaultdict
from collections.abc import Iterable

from scheduler.core.checks import Check, Inspection
from scheduler.core.graph import Graph
from scheduler.core.names import Name, parse
from scheduler.core.partitions import Partition, family_of, parse_partition, template_of


class Coverage:
    """The preventive checks, by dataset. It is false if there are none."""

    def __init__(self, checks: Iterable[Check], graph: Graph, root: str) -> None:
        self._graph = graph
        self._root = root
        self._checks: dict[str, list[Check]] = defaultdict(list)
        for check in checks:
            if check.is_preventive:
                self._checks[check.dataset].append(check)

    def __bool__(self) -> bool:
        return bool(self._checks)

    def of_change(self, dataset: str, partition: str = "") -> list[Inspection]:
        """Those of this very dataset, as for a new version of a source."""
        checks = self._checks.get(dataset)
        return [Inspection(dataset, partition, tuple(checks))] if checks else []

    def of_writes(self, outputs: Iterable[str], partition: str = "") -> list[Inspection]:
        """Those of every dataset that shares data with a task's outputs, however it is spelled."""
        touched = touched_by(outputs, partition, self._graph, self._root) if self._checks else []
        return [each for text, keys in touched for each in self.of_change(text, keys.text)]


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
