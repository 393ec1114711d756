"""Importing Spark plans and Tableau workbooks, each as a job that only shows in lineage."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from pathlib import PurePath
from typing import NamedTuple

from msgspec import Struct

from scheduler.core.definitions import MAX_JOB_NAME_LENGTH
from scheduler.core.dialects import dialect_of_url
from scheduler.core.errors import RefusedError
from scheduler.core.findings import End, Finding, Source
from scheduler.core.units import printable
from scheduler.lineage.inputs import Group, Input, Problem, Problems
from scheduler.lineage.spark.places import CATALOG, JDBC
from scheduler.lineage.spark.plans import read_plans
from scheduler.lineage.tableau.workbooks import read_workbook
from scheduler.lineage.usage import Field, Server, Usage
from scheduler.operations.access import needs
from scheduler.operations.lineage import findings
from scheduler.operations.lineage.places import Places
from scheduler.operations.workspace import Workspace
from scheduler.store.findings import sighted

_SPARK_DIALECTS = ("spark", "databricks", "hive")


class JobInFile(Struct, frozen=True):
    name: str
    file: str
    inputs: list[str]
    outputs: list[str]
    column_edges: int


class JobsReport(Struct, frozen=True):
    jobs: list[JobInFile]
    added: findings.Added
    notes: list[str]
    problem_count: int
    problem_groups: list[Group]
    #: The first thousand.
    problems: list[Problem]


class _Kind(NamedTuple):
    source: Source
    read: Callable[[Input], Usage]


@needs("admin")
def import_spark_plans(
    workspace: Workspace,
    sources: Sequence[Input],
    connection: str | None = None,
    jdbc_connection: str | None = None,
    name: str | None = None,
    owner: str | None = None,
) -> JobsReport:
    """With a name, all the files are one job."""
    if name is not None and not (name.strip() and name.isprintable()):
        raise RefusedError("a job's name has to be printable text. Give another.")
    chosen = connection or _spark_connection(workspace)
    places = Places(workspace, {CATALOG: chosen, JDBC: jdbc_connection})
    names = [name] * len(sources) if name else _job_names(sources)
    run = _Import(workspace, _Kind("spark plan", read_plans), places, owner)
    if chosen and not connection:
        run.notes.append(
            f'Tables are taken to be on "{chosen}", the only Spark or Hive connection.'
        )
    return run.of(sources, names)


@needs("admin")
def import_workbooks(
    workspace: Workspace,
    sources: Sequence[Input],
    connection: str | None = None,
    owner: str | None = None,
) -> JobsReport:
    places = Places(workspace, {None: connection})
    run = _Import(workspace, _Kind("workbook", read_workbook), places, owner)
    return run.of(sources, _job_names(sources))


class _Import:
    def __init__(
        self, workspace: Workspace, kind: _Kind, places: Places, owner: str | None
    ) -> None:
        self.notes: list[str] = []
        self._workspace = workspace
        self._kind = kind
        self._places = places
        self._owner = owner
        self._problems = Problems()
        self._found: dict[str, Finding] = {}
        self._incomplete: set[str] = set()

    def of(self, sources: Sequence[Input], names: Sequence[str]) -> JobsReport:
        jobs, problems = [], self._problems
        for source, name in zip(sources, names, strict=True):
            name, before = name[:MAX_JOB_NAME_LENGTH], problems.count
            with problems.noted(source.name):
                jobs.append(self._job(source, name))
            if problems.count > before:
                self._incomplete.add(name)
        # What could not be read may be what an earlier import has found.
        for name, finding in self._found.items():
            finding.is_whole = name not in self._incomplete
        added = findings.record(
            self._workspace, (each for each in self._found.values() if each.links or each.is_whole)
        )
        notes = [*self.notes, *map(_about, sorted(self._places.unknown)), *self._kept_owners()]
        return JobsReport(
            jobs, added, list(dict.fromkeys(notes)), problems.count, problems.groups, problems.first
        )

    def _job(self, source: Input, name: str) -> JobInFile:
        usage, job = self._kind.read(source), End("job", name)
        for line, error in dict.fromkeys(usage.problems):
            self._problems.add(source.name, line, error)
        self.notes += usage.notes
        folder = str((self._workspace.here / source.name).parent)
        datasets = {}
        for place in sorted(usage.inputs | usage.outputs, key=str):
            with self._problems.noted(source.name):
                datasets[place] = self._places.dataset(place, folder)

        def end(field: Field) -> End:
            return (
                End("dataset", datasets[field.place], field.name)
                if field.place
                else End("job", name, field.name)
            )

        inputs, outputs = (
            sorted({datasets[place] for place in some if place in datasets})
            for some in (usage.inputs, usage.outputs)
        )
        columns = sorted(
            {
                (end(start), end(stop))
                for start, stop in usage.columns
                if start.name
                and stop.name
                and start.place in datasets
                and (not stop.place or stop.place in datasets)
            }
        )
        finding = self._found.setdefault(name, Finding(self._kind.source, name))
        finding.owners[job] = self._owner
        finding.links |= dict.fromkeys((End("dataset", each), job) for each in inputs)
        finding.links |= dict.fromkeys((job, End("dataset", each)) for each in outputs)
        finding.links |= dict.fromkeys(columns)
        return JobInFile(name, source.name, inputs, outputs, len(columns))

    def _kept_owners(self) -> Iterator[str]:
        with self._workspace.store.read() as connection:
            known = sighted(connection) if self._owner else []
        for node, _, owner, *_ in known:
            if node.kind == "job" and node.name in self._found and owner != self._owner:
                yield f'"{node.name}" keeps its owner, {owner}. `sched import forget` frees it.'


def _spark_connection(workspace: Workspace) -> str | None:
    """The only one whose dialect, URL or name says Spark, Databricks or Hive."""
    found = [
        name
        for name, each in workspace.definitions().connections.items()
        if dialect_of_url(each.dialect or each.url or name) in _SPARK_DIALECTS
    ]
    return found[0] if len(found) == 1 else None


def _job_names(sources: Sequence[Input]) -> list[str]:
    """A file's name without its ending, or its whole path where another has the same."""
    stems = [PurePath(each.name.removesuffix(".gz")).stem.strip("<>") for each in sources]
    counts = Counter(stems)
    return [
        printable(stem if stem and counts[stem] == 1 else source.name)
        for stem, source in zip(stems, sources, strict=True)
    ]


def _about(server: Server) -> str:
    what = {CATALOG: "Spark's catalog", JDBC: "the JDBC source"}.get(server, server.host)
    database = f', and a URL with the database "{server.database}"' if server.database else ""
    return (
        f"No connection stands for {what}, so its tables are under {server.uri}. To unify them "
        f"with a connection's, use `sched connection add NAME --alias {server.uri}`{database}."
    )
