"""Which old versions go, and which of the files that folders once had."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import takewhile

from sqlalchemy import select

from scheduler.store import tables as t
from scheduler.store.portable import among
from scheduler.store.pruning.cuts import Cut
from scheduler.store.pruning.pruner import AnyRow, Pruner, batches

_VERSION, _MEMBER, _LINK, _STATE = t.versions.c, t.members.c, t.run_versions.c, t.dataset_states.c


def sweep(pruner: Pruner, cut: Cut, kept_runs: Collection[int]) -> None:
    """A run that began after the cut names no version that had been replaced before it."""
    named: dict[int, set[int]] = defaultdict(set)
    gathered: dict[int, set[int]] = defaultdict(set)
    links = select(*_LINK["dataset_id", "partition", "number"])
    for some in batches(sorted(kept_runs)):
        for dataset_id, partition, number in pruner.rows(links.where(among(_LINK.run_id, some))):
            (gathered if partition.endswith("*") else named)[dataset_id].add(number)
    oldest = select(_VERSION.event_id).where(_VERSION.dataset_id == t.datasets.c.id)
    has_old = oldest.order_by(_VERSION.number).limit(1).scalar_subquery() <= cut.last_event
    for (id_,) in pruner.rows(select(t.datasets.c.id).where(has_old)):
        _DatasetSweep(pruner, cut, id_, named[id_], sorted(gathered[id_])).sweep()


class _DatasetSweep:
    def __init__(
        self, pruner: Pruner, cut: Cut, dataset_id: int, named: set[int], gathered: list[int]
    ) -> None:
        self._pruner = pruner
        self._cut = cut
        self._id = dataset_id
        self._named = named
        #: A gather names one version, and stands for all that held at that point.
        self._gathered = gathered
        #: By partition, in order: the old versions that stay. The last held at the cut.
        self._kept: dict[str, list[AnyRow]] = defaultdict(list)

    def sweep(self) -> None:
        query = select(*_VERSION["dataset_id", "number", "partition", "event_id", "at"])
        for page in self._pruner.pages(
            query.where(_VERSION.dataset_id == self._id), _VERSION.number
        ):
            old = list(takewhile(self._is_old, page))
            self._pruner.remove(t.versions, list(self._replaced_by(old)))
            if len(old) < len(page):
                break
        if self._kept:
            self._sweep_members(max(rows[-1].number for rows in self._kept.values()))

    def _is_old(self, version: AnyRow) -> bool:
        return bool(version.event_id <= self._cut.last_event and version.at < self._cut.at)

    def _replaced_by(self, versions: Sequence[AnyRow]) -> Iterator[AnyRow]:
        for version in versions:
            kept = self._kept[version.partition]
            if kept and not self._is_used(kept[-1].number, version.number):
                yield kept.pop()
            kept.append(version)

    def _is_used(self, number: int, replaced_by: int) -> bool:
        before, up_to = (bisect_left(self._gathered, n) for n in (number, replaced_by))
        return number in self._named or before < up_to

    def _sweep_members(self, last_old: int) -> None:
        """A file stays for as long as a version that it was part of, for `diff` to name it."""
        key = _MEMBER["partition", "path", "since"]
        is_its_state = (_STATE.dataset_id == self._id) & (_STATE.partition == _MEMBER.partition)
        query = (
            select(_MEMBER.dataset_id, *key, _MEMBER.until, _STATE.present, _STATE.version)
            .outerjoin_from(t.members, t.dataset_states, is_its_state)
            .where(_MEMBER.dataset_id == self._id, _MEMBER.until <= last_old + 1)
        )
        for page in self._pruner.pages(query, *key):
            self._pruner.remove(t.members, [row for row in page if not self._is_shown(row)])

    def _is_shown(self, member: AnyRow) -> bool:
        numbers = [version.number for version in self._kept.get(member.partition, ())]
        has_expired = member.partition and not member.present and member.version
        if has_expired and numbers == [member.version.number]:
            return numbers[0] in self._named  # there is no other version to compare it with
        return any(member.since <= number < member.until for number in numbers)
