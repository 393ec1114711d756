"""Carrying out a batch, inside the child process."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial

from msgspec.structs import replace

from scheduler.catalog.checks import measures, queries
from scheduler.catalog.checks import rules as r
from scheduler.catalog.checks.commands import run_command
from scheduler.catalog.checks.locating import source_for
from scheduler.catalog.checks.parsing import parse_rule
from scheduler.catalog.checks.protocol import Batch, Begun, Ended, Position
from scheduler.catalog.checks.row_rules import RowTest, row_test
from scheduler.catalog.data.failures import failure
from scheduler.catalog.data.opening import open_data
from scheduler.catalog.data.shapes import Data, Need
from scheduler.catalog.data.source import DataError
from scheduler.core.checks import Baseline, Ruling

Messages = Iterator[Begun | Ended]


def carry_out(batch: Batch) -> Messages:
    done = set(batch.done)
    for index in range(len(batch.inspections)):
        yield from _Inspector(batch, index, done).inspect()


class _Inspector:
    """The checks of one dataset or partition, which open it once."""

    def __init__(self, batch: Batch, index: int, done: set[Position]) -> None:
        self._batch = batch
        self._inspection = inspection = batch.inspections[index]
        checks = {(index, i): check for i, check in enumerate(inspection.checks)}
        self._checks = {
            position: check for position, check in checks.items() if position not in done
        }
        self._source = source_for(batch, inspection.dataset, inspection.partition)
        self._rules = {position: parse_rule(check.rule) for position, check in self._checks.items()}
        self._rows = 0
        self._violations: dict[Position, int] = {}

    def inspect(self) -> Messages:
        commands = {p: rule for p, rule in self._rules.items() if isinstance(rule, r.Shell)}
        if others := [position for position in self._rules if position not in commands]:
            yield from self._read(others)
        for position, rule in commands.items():
            where = (self._source, self._inspection.partition, self._batch)
            yield from self._end(
                position, partial(run_command, rule.command, self._checks[position], *where)
            )

    def _read(self, positions: list[Position]) -> Messages:
        yield Begun(positions)
        pending = dict.fromkeys(positions)
        of_schema = [isinstance(self._rules[p], r.SchemaCompatible) for p in positions]
        need: Need = "schema" if all(of_schema) else "both" if any(of_schema) else "rows"
        try:
            with open_data(self._source, need) as data:
                if need != "schema":
                    self._count(data)
                for position in positions:
                    yield from self._end(position, partial(self._judge, data, position))
                    del pending[position]
        except DataError as error:
            yield from (Ended(position, _unable(error)) for position in pending)

    def _end(self, position: Position, judge: Callable[[], Ruling]) -> Messages:
        yield Begun([position])
        try:
            ruling = judge()
        except Exception as error:  # whatever it is, the other checks still have to run
            ruling = _unable(failure(self._source, error))
        yield Ended(position, ruling)

    def _count(self, data: Data) -> None:
        """One pass for all row rules. If it fails, each tries alone, and so finds its own fault."""
        tests: dict[Position, RowTest] = {}
        for position, rule in self._rules.items():
            with suppress(DataError):
                tests |= {position: row_test(rule, data)} if isinstance(rule, r.RowRule) else {}
        try:
            self._rows, *violations = queries.count(data, list(tests.values()))
            self._violations = dict(zip(tests, violations, strict=True))
        except DataError:
            [self._rows] = queries.count(data, [])

    def _judge(self, data: Data, position: Position) -> Ruling:
        ruling = self._ruling(data, position)
        return replace(ruling, detail="\n".join(note.text for note in data.notes))

    def _ruling(self, data: Data, position: Position) -> Ruling:
        rule, rows = self._rules[position], self._rows
        baseline = self._inspection.baselines.get(self._checks[position].name, Baseline())
        match rule:
            case r.RowCount():
                return measures.row_count(rule, rows)
            case r.RowCountChange():
                return measures.row_count_change(rule, rows, baseline)
            case r.SchemaCompatible():
                return measures.schema_compatible(
                    data.fields, baseline, is_inferred=data.is_inferred
                )
            case r.Unique():
                return queries.unique(data, rule, rows)
            case r.References():
                other = source_for(self._batch, rule.dataset, self._inspection.partition)
                return queries.references(data, rule, other, rows)
            case r.Sql():
                return queries.sql(data, rule, rows)
        assert isinstance(rule, r.RowRule)
        test = row_test(rule, data)
        if position not in self._violations:
            _, self._violations[position] = queries.count(data, [test])
        return queries.of_test(data, test, rows, self._violations[position])


def _unable(error: DataError) -> Ruling:
    detail = "" if str(error) == error.plain else str(error)
    return Ruling("error", error.plain.removesuffix("."), detail=detail)
