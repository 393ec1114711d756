"""Carrying out an order, inside the child process."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial

from msgspec.structs import replace

from scheduler.catalog.checks import measures, queries
from scheduler.catalog.checks import rules as r
from scheduler.catalog.checks.commands import run_command
from scheduler.catalog.checks.parsing import parse_rule
from scheduler.catalog.checks.places import source_for
from scheduler.catalog.checks.protocol import Begun, Ended, Order, Place
from scheduler.catalog.checks.row_rules import RowTest, row_test
from scheduler.catalog.data.failures import failure
from scheduler.catalog.data.opening import open_data
from scheduler.catalog.data.shapes import Data
from scheduler.catalog.data.source import DataError
from scheduler.core.checks import Baseline, Ruling

Messages = Iterator[Begun | Ended]


def carry_out(order: Order) -> Messages:
    done = set(order.done)
    for position in range(len(order.inspections)):
        yield from _Inspector(order, position, done).inspect()


class _Inspector:
    """The checks of one dataset or partition, which open it once."""

    def __init__(self, order: Order, position: int, done: set[Place]) -> None:
        self._order = order
        self._inspection = inspection = order.inspections[position]
        checks = {(position, i): check for i, check in enumerate(inspection.checks)}
        self._checks = {place: check for place, check in checks.items() if place not in done}
        self._source = source_for(order, inspection.dataset, inspection.partition)
        self._rules = {place: parse_rule(check.rule) for place, check in self._checks.items()}
        self._rows = 0
        self._violations: dict[Place, int] = {}

    def inspect(self) -> Messages:
        commands = {p: rule for p, rule in self._rules.items() if isinstance(rule, r.Shell)}
        if others := [place for place in self._rules if place not in commands]:
            yield from self._read(others)
        for place, rule in commands.items():
            where = (self._source, self._inspection.partition, self._order)
            yield from self._end(
                place, partial(run_command, rule.command, self._checks[place], *where)
            )

    def _read(self, places: list[Place]) -> Messages:
        yield Begun(places)
        pending = dict.fromkeys(places)
        schema_only = all(isinstance(self._rules[p], r.SchemaCompatible) for p in places)
        try:
            with open_data(self._source, schema_only=schema_only) as data:
                if not schema_only:
                    self._count(data)
                for place in places:
                    yield from self._end(place, partial(self._judge, data, place))
                    del pending[place]
        except DataError as error:
            yield from (Ended(place, _unable(error)) for place in pending)

    def _end(self, place: Place, judge: Callable[[], Ruling]) -> Messages:
        yield Begun([place])
        try:
            ruling = judge()
        except Exception as error:  # whatever it is, the other checks still have to run
            ruling = _unable(failure(self._source, error))
        yield Ended(place, ruling)

    def _count(self, data: Data) -> None:
        """One pass for all row rules. If it fails, each tries alone, and so finds its own fault."""
        tests: dict[Place, RowTest] = {}
        for place, rule in self._rules.items():
            with suppress(DataError):
                tests |= {place: row_test(rule, data)} if isinstance(rule, r.RowRule) else {}
        try:
            self._rows, *violations = queries.count(data, list(tests.values()))
            self._violations = dict(zip(tests, violations, strict=True))
        except DataError:
            [self._rows] = queries.count(data, [])

    def _judge(self, data: Data, place: Place) -> Ruling:
        ruling = self._ruling(data, place)
        return replace(ruling, detail="\n".join(note.text for note in data.notes))

    def _ruling(self, data: Data, place: Place) -> Ruling:
        rule, rows = self._rules[place], self._rows
        baseline = self._inspection.baselines.get(self._checks[place].name, Baseline())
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
                other = source_for(self._order, rule.dataset, self._inspection.partition)
                return queries.references(data, rule, other, rows)
            case r.Sql():
                return queries.sql(data, rule, rows)
        assert isinstance(rule, r.RowRule)
        test = row_test(rule, data)
        if place not in self._violations:
            _, self._violations[place] = queries.count(data, [test])
        return queries.of_test(data, test, rows, self._violations[place])


def _unable(error: DataError) -> Ruling:
    detail = "" if str(error) == error.plain else str(error)
    return Ruling("error", error.plain.removesuffix("."), detail=detail)
