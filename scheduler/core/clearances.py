"""Which versions have passed their preventive checks, which have yet to, and which are held."""

from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from msgspec.structs import replace
from xxhash import xxh3_64_hexdigest

from scheduler.core import summons
from scheduler.core.checks import Check, CheckResult
from scheduler.core.coverage import Coverage
from scheduler.core.families import Family
from scheduler.core.journal import SourceChecked, Waived
from scheduler.core.partitions import parse_partition
from scheduler.core.reasons import command
from scheduler.core.records import Clearance, DatasetMemory, Mark
from scheduler.core.retries import next_check_at
from scheduler.core.tasks import Dataset, Hold, Task
from scheduler.core.units import counted

if TYPE_CHECKING:
    from scheduler.core.board import Board


class Clearances:
    """For one set of definitions. The engine runs the checks."""

    def __init__(self, board: "Board") -> None:
        self._board = board
        #: The datasets that may have checks to run: those that hold a task up, and the others.
        self.urgent: dict[Dataset, None] = {}
        self.idle: dict[Dataset, None] = {}
        #: When each `error` check that could not run is tried again.
        self.retries: dict[Dataset, float] = {}
        self.coverage = Coverage(board.definitions.checks.values(), board.graph, board.root)
        self._checks, self._guards = self.coverage.checks, self.coverage.guards

    def cover(self, dataset: Dataset) -> None:
        dataset.checks = () if dataset.is_gather else self._checks.get(dataset.declared, ())

    def guarding(self, datasets: Iterable[Dataset]) -> list[Dataset]:
        """The declared datasets whose checks the readers of these wait for."""
        texts = {text: None for d in datasets for text in self._guards.get(d.declared, ())}
        return list(map(self._board.wiring.declared, texts))

    def place_holds(self) -> None:
        board = self._board
        for text, checks in self._checks.items():
            if not (family := board.wiring.families.get(text)):
                self.note_version(board.wiring.datasets[text])
                continue
            for part, clearance in board.recall.flawed(text).items():
                if any(_flaws(checks, clearance)):
                    board.wiring.part(family, parse_partition(part))
            for dataset in list(family.datasets.values()):
                self.review(dataset)

    def note_version(self, dataset: Dataset) -> None:
        if dataset.checks and self._board.autonomous:
            self.idle[dataset] = None
        self.review(dataset)

    def review(self, dataset: Dataset) -> None:
        """Follow a change to the dataset, or to what is known of its checks."""
        if not dataset.checks:
            return
        board, clearance = self._board, dataset.memory.clearance
        flaws = list(_flaws(dataset.checks, clearance)) if dataset.memory.present else []
        holds = frozenset([self._hold_for(dataset, flaws)] if flaws else ())
        board.holds.set(dataset.key, dataset.spellings, holds)
        self.retries.pop(dataset, None)
        if clearance and flaws and board.autonomous:
            if clearance.version != dataset.number:
                self.urgent[dataset] = None
            elif any(mark.outcome == "error" for _, mark in flaws):
                self.retries[dataset] = next_check_at(clearance)
        for reader in (reader for other in dataset.overlaps for reader in other.readers):
            board.agenda.reconsider(reader)

    def awaited_by(self, task: Task) -> list[Dataset]:
        """What the task reads that may yet fail an `error` check. Its checks become urgent."""
        guarded = [d for d in task.feeds if d.declared in self._guards] if self._guards else ()
        if not guarded:
            return []
        for dataset in guarded:
            for text in self._guards[dataset.declared]:
                if family := self._board.wiring.families.get(text):
                    self._summon_unchecked(family, dataset)
        asked_at = max((ask.request.at for ask in task.asks.values()), default=0)
        awaited = []
        for dataset in {other: None for d in guarded for other in d.overlaps if other.checks}:
            clearance = dataset.memory.clearance
            checks = due(dataset, unrun=bool(clearance and clearance.at < asked_at))
            if checks:
                self.urgent[dataset] = None
            if dataset.unsettled_since is not None:
                checks = list(dataset.checks)
            if any(check.severity == "error" for check in checks):
                awaited.append(dataset)
        return awaited

    def record(self, dataset: Dataset, results: Sequence[CheckResult], now: float) -> None:
        """What checks found of its present version."""
        marks = {seal(r.check): Mark(r.ruling.outcome, r.ruling.summary) for r in results}
        self._mark(dataset, marks, now)

    def source_checked(self, dataset: Dataset, results: Sequence[CheckResult], now: float) -> None:
        """Likewise, apart from any run."""
        self._board.journal.facts.append(SourceChecked(dataset.number, tuple(results)))
        self.record(dataset, results, now)

    def waive(self, dataset: Dataset, by: str, now: float) -> None:
        """A person says that its present version is good, whatever the checks do."""
        self._board.journal.facts.append(Waived(dataset, dataset.number, by))
        self.take_as_passed(dataset, now)

    def take_as_passed(self, dataset: Dataset, now: float) -> None:
        self._mark(dataset, dict.fromkeys(map(seal, dataset.checks), Mark("passed")), now)

    def _mark(self, dataset: Dataset, marks: dict[str, Mark], now: float) -> None:
        if not (dataset.checks and dataset.memory.present):
            return
        before = _current(dataset.memory)
        kept = {seal(check) for check in dataset.checks}
        marks = {key: mark for key, mark in (before.marks | marks).items() if key in kept}
        dataset.memory.clearance = replace(before, marks=marks, at=now, tries=before.tries + 1)
        self._board.journal.datasets.setdefault(dataset, set())
        self.review(dataset)

    def _summon_unchecked(self, family: Family, reading: Dataset) -> None:
        wiring, checks = self._board.wiring, self._checks[family.name.text]
        is_own = reading.family is family
        keys = reading.partition if is_own else summons.keys_at(wiring, family, reading.spellings)
        if keys is not None and family.template.is_complete(keys):
            wiring.part(family, keys)
        elif keys is not None:
            for partition, memory in family.matching(keys):
                if memory.present and any(seal(c) not in _current(memory).marks for c in checks):
                    wiring.part(family, partition)

    def _hold_for(self, dataset: Dataset, flaws: Sequence[tuple[Check, Mark]]) -> Hold:
        """One, however many checks fail, since one remedy lifts them all."""
        clearance, text, part = dataset.memory.clearance, dataset.declared, dataset.partition.text
        assert clearance
        check, mark = min(flaws, key=lambda flaw: (flaw[1].outcome != "failed", flaw[0].name))
        first = f"check {check.name} on {dataset.name.text}"
        label = f"{len(flaws)} checks on {dataset.name.text}" if flaws[1:] else first
        more = f" (and {counted(len(flaws) - 1, 'more check')})" if flaws[1:] else ""
        verb = "failed" if mark.outcome == "failed" else "could not run"
        name = f"dataset:{text}" if text in self._board.definitions.jobs else text
        advice = "Fix the data, or take it as it stands"
        remedy = command("accept", name, *(("--partition", part) if part else ()))
        if clearance.version != dataset.number:
            verb += " on an earlier version"
            advice, remedy = "Have the new one checked", command("run")
        elif mark.outcome == "error":
            advice = "`sched up` and `sched run` try it again. Or take the data as it stands"
        what = f"{first}, which {verb}: {mark.summary}{more}"
        return Hold(label, what, advice, remedy, text, part, tuple(c.name for c, _ in flaws))


def due(dataset: Dataset, *, unrun: bool = False, failed: bool = False) -> list[Check]:
    """The checks that its version has not had, and if wanted, those that it has not passed."""
    marks = _current(dataset.memory).marks
    again = {"passed": False, "error": unrun, "failed": failed}
    return [
        check
        for check in (dataset.checks if dataset.is_usable else ())
        if not (mark := marks.get(seal(check))) or again[mark.outcome]
    ]


def seal(check: Check) -> str:
    """A mark outlasts a change of severity, but not one of the rule."""
    return xxh3_64_hexdigest(f"{check.name}\0{check.rule}".encode())


def _current(memory: DatasetMemory) -> Clearance:
    number, clearance = memory.version.number if memory.version else 0, memory.clearance
    return clearance if clearance and clearance.version == number else Clearance(number)


def _flaws(checks: Iterable[Check], clearance: Clearance | None) -> Iterator[tuple[Check, Mark]]:
    for check in checks:
        mark = clearance.marks.get(seal(check)) if clearance else None
        if mark and mark.outcome != "passed" and check.severity == "error":
            yield check, mark
