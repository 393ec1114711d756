"""Data that must not be read, though no run has failed: for an incident, or for a failed check.

A hold lies on names. It blocks the readers of all that shares data with those, and they pass it
on downstream as they do a failure. None is stored: each follows from what is.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from scheduler.core import summons
from scheduler.core.graph import Graph
from scheduler.core.incidents import HoldingIncident
from scheduler.core.names import Name, parse
from scheduler.core.partitions import parse_partition, template_of
from scheduler.core.reasons import command
from scheduler.core.tasks import NO_HOLDS, Dataset, Hold
from scheduler.core.trie import Trie
from scheduler.core.units import listed

if TYPE_CHECKING:
    from scheduler.core.board import Board

#: An incident's number, or the version key of the dataset whose checks failed.
Source = int | str


class Holds:
    """For one set of definitions."""

    def __init__(self, board: "Board") -> None:
        self._board = board
        self._trie: Trie[Source] = Trie()
        self._by_source: dict[Source, frozenset[Hold]] = {}

    @property
    def all(self) -> frozenset[Hold]:
        return NO_HOLDS.union(*self._by_source.values())

    def place_incidents(self) -> None:
        graph, root = self._board.graph, self._board.root
        for incident in self._board.definitions.incidents.values():
            own = spellings_of(incident.dataset, incident.partitions, graph, root)
            below = [
                name for text in incident.reaches for name in spellings_of(text, (), graph, root)
            ]
            self.set(incident.id, [*own, *below], frozenset([_hold_for(incident, own)]))

    def set(self, source: Source, on: Sequence[Name], holds: frozenset[Hold]) -> None:
        """Replace the holds that come from one source, whose names never change."""
        if holds == self._by_source.get(source, NO_HOLDS):
            return
        for name in on if source not in self._by_source else ():
            self._trie.add(name, source)
        self._by_source[source] = holds
        wiring = self._board.wiring
        for name in on if holds else ():
            summons.partitions_at(wiring, name)
        for dataset in wiring.overlapping(*on):
            self.cover(dataset)
            for reader in dataset.readers:
                reader.heed(dataset)
                self._board.agenda.reconsider(reader)
            if holds:
                summons.readers(wiring, dataset, uses=True)

    def cover(self, dataset: Dataset) -> None:
        """Give a dataset the holds that lie on any of its data."""
        sources = self._trie.overlapping(*dataset.spellings) if self._by_source else ()
        holds = NO_HOLDS.union(*(self._by_source[source] for source in sources))
        dataset.holds = holds or NO_HOLDS  # thousands of empty sets would take megabytes


def spellings_of(dataset: str, partitions: tuple[str, ...], graph: Graph, root: str) -> list[Name]:
    """Each spelling of a dataset, or of these partitions of it."""
    whole, template = parse(dataset, root), template_of(dataset)
    parts = [template.name_of(parse_partition(p), root) for p in partitions if template] or [whole]
    if link := graph.links.get(dataset):
        parts += [name.rebased((*link.base, *name.base[len(whole.base) :])) for name in parts]
    return parts


def _hold_for(incident: HoldingIncident, own: Sequence[Name]) -> Hold:
    where = incident.dataset + (f" [{listed(incident.partitions)}]" if incident.partitions else "")
    label = f"incident {incident.id}"
    return Hold(
        label=label,
        what=f"{label} on {where}: {' '.join(incident.message.split())}",
        advice="Resolve it",
        remedy=command("incident resolve", str(incident.id)),
        dataset=incident.dataset,
        incident=incident.id,
        spares=tuple(own),
    )
