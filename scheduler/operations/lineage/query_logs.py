"""Importing the lineage of the queries that ran on a connection."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from zoneinfo import ZoneInfo

from msgspec import Struct

from scheduler.core.cron import parse_zone
from scheduler.core.dialects import dialect_named
from scheduler.core.findings import End, Finding, SchemaField
from scheduler.core.units import counted, listed
from scheduler.lineage.inputs import Group, Input, Problem, readable
from scheduler.lineage.queries.effects import Effects, Scope
from scheduler.lineage.queries.intake import Intake
from scheduler.lineage.queries.replay import Columns, Replay
from scheduler.lineage.queries.rows import Format
from scheduler.lineage.queries.spool import Spool
from scheduler.lineage.queries.times import DateOrder
from scheduler.lineage.sql.results import Relation
from scheduler.operations.access import needs
from scheduler.operations.lineage import findings
from scheduler.operations.sql.datasets import dialect_of
from scheduler.operations.sql.relations import Relations
from scheduler.operations.workspace import Workspace

#: Each round passes columns one table further down a chain of SELECT * that is out of order.
_MOST_ROUNDS = 20

#: Told how many of how many queries have been gone through.
Progress = Callable[[int, int], None]


@dataclass(frozen=True)
class Reading:
    """How the files are to be read."""

    dialect: str | None = None
    format: Format | None = None
    #: The heading of each field that is not to be found by its usual names.
    columns: dict[str, str] = field(default_factory=dict)
    timezone: str = "UTC"
    dates: DateOrder | None = None


class QueryReport(Struct, frozen=True):
    #: Rows, of which a short SQL file is one.
    queries: int
    failed: int
    without_text: int
    #: How many had to be parsed. The others repeated one of these.
    parsed: int
    tables: int
    edges: int
    column_edges: int
    added: findings.Added
    notes: list[str]
    problem_count: int
    problem_groups: list[Group]
    #: The first thousand.
    problems: list[Problem]


@needs("admin")
def import_queries(
    workspace: Workspace,
    sources: Iterable[Input],
    connection: str,
    how: Reading,
    progress: Progress = lambda _done, _total: None,
) -> QueryReport:
    relations = Relations(workspace, connection)
    dialect = dialect_named(how.dialect) if how.dialect else dialect_of(relations.settings)
    zone = ZoneInfo(parse_zone(how.timezone))
    effects = Effects(dialect)
    with Spool() as spool:
        intake = Intake(spool, dialect, how.format, how.columns, zone, how.dates)
        for source in sources:
            intake.take(source)
        replay = _replayed(intake, effects, _Tables(relations), connection, progress)
    finding, problems = replay.gathered.finding, replay.problems
    wholes = [ends for ends in finding.links if not ends[0].column]
    queried = {End("dataset", name) for name, _ in finding.queried}
    return QueryReport(
        queries=intake.queries,
        failed=intake.failed,
        without_text=intake.without_text,
        parsed=effects.reads,
        tables=len({*finding.owners, *queried, *(end for ends in wholes for end in ends)}),
        edges=len(wholes),
        column_edges=len(finding.links) - len(wholes),
        added=findings.record(workspace, [finding]),
        notes=list(_notes(intake, replay)),
        problem_count=problems.count,
        problem_groups=problems.groups,
        problems=problems.first,
    )


class _Tables:
    """Their datasets, and their columns as stored or as an earlier round has learned them."""

    def __init__(self, relations: Relations) -> None:
        self.learned: dict[str, Columns] = {}
        self.dataset = lru_cache(maxsize=2**16)(self._dataset)
        self._relations = relations
        self._stored: dict[str, Columns] = {}

    def columns(self, dataset: str) -> Columns:
        return self._stored.get(dataset) or self.learned.get(dataset)

    def learn(self, replay: Replay) -> set[str]:
        """A history is of the past, so it gives columns only to tables that have none."""
        lasting = replay.gathered.finding.owners
        new = {
            name: columns
            for name, columns in replay.schemas.items()
            if columns and End("dataset", name) in lasting and not self.columns(name)
        }
        self.learned |= new
        return set(new)

    def add_schemas(self, finding: Finding) -> None:
        for name, columns in self.learned.items():
            finding.schemas[name] = [SchemaField(column) for column in columns or ()]

    def _dataset(self, relation: Relation, scope: Scope) -> str:
        qualified = scope.qualified(relation)
        name = readable(self._relations.dataset(qualified))
        self._stored[name] = self._relations.columns_of(qualified)
        return name


def _replayed(
    intake: Intake, effects: Effects, tables: _Tables, connection: str, progress: Progress
) -> Replay:
    """Again if a table was read before its CREATE, as a second import would know its columns."""
    for _ in range(_MOST_ROUNDS):
        replay = Replay(connection, effects, tables.dataset, tables.columns, intake.problems.copy())
        replay.run(intake.spool, lambda done: progress(done, intake.spool.size))
        if tables.learn(replay).isdisjoint(replay.unknown):
            break
    tables.add_schemas(replay.gathered.finding)
    return replay


def _notes(intake: Intake, replay: Replay) -> Iterator[str]:
    if intake.without_user:
        yield (
            f"There is no user in {counted(intake.without_user, 'row')}, so they give no owner. "
            "If a column holds it, name that with --user-column."
        )
    if intake.without_time:
        yield (
            f"There is no time in {counted(intake.without_time, 'row')}, so they count as run now. "
            "If a column holds it, name that with --time-column."
        )
    if replay.temporary_by_user:
        yield (
            "Rows without a session create temporary tables. Each is taken to be the one that the "
            "same user reads next; --session-column makes that certain."
        )
    if replay.uses_ignored:
        yield (
            "USE does not carry over between rows without a session. Export the session or the "
            "schema of each query, or set one with `sched connection add --default-schema`."
        )
    if replay.unresolved:
        yield (
            f"Names with placeholders are taken as written: {listed(sorted(replay.unresolved))}. "
            "A history of what ran has them filled in."
        )
    if replay.problems.count and not intake.dialect:
        yield "No dialect was given, so the common ones were tried. Name it with --dialect."
