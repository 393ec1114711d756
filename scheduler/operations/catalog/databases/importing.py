"""Importing a database's tables, views, columns and comments."""

import os
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import asdict, replace

from scheduler.catalog.data.failures import failure
from scheduler.catalog.data.source import Source
from scheduler.catalog.databases.patterns import Patterns
from scheduler.catalog.databases.shapes import TableName
from scheduler.catalog.databases.survey import Instructions, Survey
from scheduler.core.definitions import Connection
from scheduler.core.errors import NotFoundError, RefusedError, nearest
from scheduler.core.findings import End, Finding
from scheduler.core.reasons import command
from scheduler.core.units import counted
from scheduler.datasets.aliases import in_full
from scheduler.lineage.inputs import Group, Problem, Problems
from scheduler.lineage.sql.results import Relation
from scheduler.operations.access import needs
from scheduler.operations.catalog.databases.records import Differences, record
from scheduler.operations.catalog.databases.views import Views
from scheduler.operations.sql.relations import Relations
from scheduler.operations.workspace import Workspace
from scheduler.store import inventory
from scheduler.store.inventory import Entry

_HIDDEN = (
    "it is no longer listed, but may only be hidden from this user, so it is not marked as gone. "
    "Give the rights back, --exclude it, or import once with --assume-dropped."
)


class Scope(NamedTuple):
    include: Sequence[str] = ()
    exclude: Sequence[str] = ()
    #: Take what may only be hidden as gone too.
    assume_dropped: bool = False


class DatabaseReport(Differences):
    """In a problem, `file` is the table, the schema or the connection."""

    connection: str
    dry_run: bool
    #: These three count what was read.
    tables: int
    views: int
    columns: int
    notes: list[str]
    problem_count: int
    problems: list[Problem]
    problem_groups: list[Group]


@needs("admin")
def import_database(
    workspace: Workspace,
    connection: str,
    scope: Scope,
    progress: Callable[[str, int, int], None] = lambda *_: None,
    *,
    dry_run: bool = False,
) -> DatabaseReport:
    intake = _Intake(workspace, connection, scope)
    found = intake.read(progress)
    finding, present = intake.finding(), intake.present
    dropped = [intake.known[table.key] for table in found.dropped]
    with (workspace.store.rehearse if dry_run else workspace.store.write)(workspace.author) as tx:
        differences = record(tx, finding, list(present.values()), dropped, intake.called)
    read = [table for table in present if table in found.contents]
    views = sum(found.listed[table] != "table" for table in read)
    return DatabaseReport(
        **asdict(differences),
        connection=connection,
        dry_run=dry_run,
        tables=len(read) - views,
        views=views,
        columns=sum(map(len, finding.schemas.values())),
        notes=intake.notes,
        problem_count=intake.problems.count,
        problems=intake.problems.first,
        problem_groups=intake.problems.groups,
    )


class _Intake:
    """From what a database shows to datasets."""

    def __init__(self, workspace: Workspace, connection: str, scope: Scope) -> None:
        self._workspace = workspace
        self._connection = connection
        self._scope = scope
        self._relations = Relations(workspace, connection)
        self._patterns = Patterns(scope.include, scope.exclude)
        self._found = Survey()
        # Before the database is read, so that what a later import finds cannot seem to be missing.
        with workspace.store.read() as store:
            entries = inventory.entries(store, connection)
        self.known = {_table_name_of(each).key: each for each in entries}
        self.present: dict[TableName, Entry] = {}
        self.problems = Problems()
        self.notes: list[str] = []

    def read(self, progress: Callable[[str, int, int], None]) -> Survey:
        from scheduler.catalog.databases.visiting import read_database  # slow to import

        reachable = _reachable(self._workspace, self._connection, self._relations.settings)
        source = Source(f"db://{self._connection}", str(self._workspace.root), connection=reachable)
        expected = [_table_name_of(each) for each in self.known.values() if each.gone_at is None]
        self._found = found = read_database(
            source, Instructions(self._patterns, expected, progress)
        )
        for about, error in found.errors:
            words = str(failure(source, error)).removeprefix(f"cannot read {source.name}: ")
            self.problems.add(about or source.name, 0, f"it cannot be read: {words}")
        if self._scope.assume_dropped:
            found.dropped += found.hidden
        else:
            for table in found.hidden:
                self.problems.add(str(table), 0, _HIDDEN)
        self._check_patterns()
        self._take_stock()
        self.notes += self._remarks()
        return found

    def finding(self) -> Finding:
        """What could not be read is left out, and so stays as it was."""
        finding = Finding("database", self._connection)
        views = Views(self._found, self._relations, self._dataset_at)
        for table, entry in self.present.items():
            finding.owners[node := End("dataset", entry.dataset)] = None
            if contents := self._found.contents.get(table):
                finding.descriptions[node] = contents.comment.replace("\0", "")
                finding.schemas[entry.dataset] = contents.fields
            if entry.form == "table":
                finding.settled.add(entry.dataset)
            elif definition := self._found.definitions.get(table):
                with self.problems.noted(str(table)):
                    views.link(finding, table, definition)
        return finding

    def called(self, dataset: str) -> str:
        from scheduler.operations.lineage.eras import eras_of  # slow to import

        return eras_of(self._workspace).renaming.dataset_name(dataset)

    def _take_stock(self) -> None:
        datasets: dict[str, TableName] = {}
        twins = []
        # Of two that differ only in case, unquoted SQL means the one in small letters.
        for table in sorted(self._found.listed, key=lambda each: (each.key, str(each).swapcase())):
            if not self._patterns.admits(table):
                continue
            with self.problems.noted(str(table)):
                if datasets.setdefault(dataset := self._dataset_at(table), table) != table:
                    twins.append(f'"{table}" would be one dataset with "{datasets[dataset]}"')
                    continue
                form = self._found.listed[table]
                self.present[table] = Entry(dataset, self._connection, *table, form)
        if twins:
            self.notes.append(f"{counted(len(twins), 'table')} left out, since {twins[0]}.")

    def _dataset_at(self, table: TableName) -> str:
        """It stays stored under its first name. Other spellings are mapped when they are read."""
        if known := self.known.get(table.key):
            return known.dataset
        has_one_schema = self._found.backend == "sqlite"
        return self._relations.dataset(Relation(table.name if has_one_schema else str(table)))

    def _check_patterns(self) -> None:
        tables = [*self._found.listed, *map(_table_name_of, self.known.values())]
        if self._found.errors or not (unused := self._patterns.unused(tables)):
            return
        names = {text for p in tables for text in (str(p), p.name, f"{p.schema}.*")}
        remedy = nearest(unused[0], names, "Write it like sales.* or orders_*.")
        complaint = f'--include "{unused[0]}" matches no table. {remedy}'
        if len(unused) == len(self._scope.include):
            raise NotFoundError(complaint)
        self.notes.append(complaint)

    def _remarks(self) -> Iterator[str]:
        found, origin = self._found, f"db://{self._connection}"
        if unknown := sum(not definition for definition in found.definitions.values()):
            yield f"the driver cannot tell the lineage of {counted(unknown, 'view')}."
        connections = {self._connection: self._relations.settings}
        usual, actual = (
            in_full(f"{origin}/{TableName(schema, 'table')}", connections).casefold()
            for schema in ("", found.default_schema)
        )
        if usual != actual and not self._relations.settings.default_schema:
            yield (
                f"a table that a job names without a schema is not taken to lie in "
                f'"{found.default_schema}". Add the connection again, with '
                "`sched connection add --default-schema`."
            )


def _reachable(workspace: Workspace, name: str, settings: Connection) -> Connection:
    """A job is given the URL of its connection, but not always the variables that are in it."""
    if not settings.url:
        raise RefusedError(
            f'connection "{name}" has no URL, so there is nothing to read. '
            f"Give it one with `{command('connection', 'add', name, 'URL')}`."
        )
    running = workspace.definitions().jobs.get(os.environ.get("SCHED_JOB", ""))
    is_given = running and running.job.connection == name
    given = os.environ.get("SCHED_CONNECTION_URL") if is_given else None
    return replace(settings, url=given or settings.url)


def _table_name_of(entry: Entry) -> TableName:
    return TableName(entry.schema, entry.name)
