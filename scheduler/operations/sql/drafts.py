"""The part of a plan that comes from SQL: in jobs' files, and inside their commands."""

from collections.abc import Mapping

from msgspec.structs import replace

from scheduler.core.definitions import Job
from scheduler.core.errors import at
from scheduler.core.graph import Graph
from scheduler.core.scripts import sql_calls_in
from scheduler.datasets.sql_files import is_edited
from scheduler.operations.definitions.drafts import Plan, Written
from scheduler.operations.paths import Folder
from scheduler.operations.sql.datasets import SqlDatasets, dialect_of
from scheduler.operations.workspace import Workspace

#: Setting any other field leaves the file unread, so that a broken one does not stand in the way.
_BEARING_ON_SQL = {"sql", "connection", "command", "cwd", "inputs", "outputs", "uses", "baseline"}


class SqlDrafts:
    def __init__(self, workspace: Workspace, plan: Plan, drafted: Mapping[str, Written]) -> None:
        self._plan = plan
        self._drafted = drafted
        self._fresh: list[str] = []
        known = replace(plan.before, connections=plan.after.connections)
        self.datasets = SqlDatasets(workspace, known, (plan.after.jobs[n].job for n in drafted))

    def derive(self) -> dict[str, list[str]]:
        """Give the drafted jobs the datasets of their files. Returns the notes on each."""
        notes = {}
        for name, written in self._drafted.items():
            definition, old = self._plan.after.jobs[name], self._plan.before.jobs.get(name)
            job = definition.job
            if job.sql and old and self._still_holds(old.job, job, written):
                inputs, outputs, derivation = old.job.inputs, old.job.outputs, old.job.derivation
                job = replace(job, inputs=inputs, outputs=outputs, derivation=derivation)
            elif job.sql:
                from scheduler.operations.sql.jobs import derive, in_words  # slow to import

                with at(written.place("sql").removesuffix(": sql")):
                    job, said = derive(job, self.datasets)
                notes[name] = said if old and old.job.sql else [in_words(job), *said]
                self._fresh.append(name)
            self._plan.after.jobs[name] = replace(definition, job=job)
        return notes

    def trace_columns(self, graph: Graph) -> None:
        if self._fresh:
            from scheduler.operations.sql.jobs import column_lineage

            jobs = {name: definition.job for name, definition in self._plan.after.jobs.items()}
            self._plan.findings = column_lineage(jobs, self._fresh, graph, self.datasets)

    def undeclared(self, job: Job, folder: Folder) -> tuple[list[str], list[str]]:
        """Flags for what the SQL in its command touches and it does not declare, and notes."""
        if not (calls := [call for call in sql_calls_in(job.command) if call.texts or call.files]):
            return [], []
        from scheduler.operations.sql.commands import undeclared  # slow to import

        return undeclared(job, calls, self.datasets, folder)

    def _still_holds(self, old: Job, new: Job, written: Written) -> bool:
        if written.amends:
            return _BEARING_ON_SQL.isdisjoint(written.values)
        is_same = bool(written.origin) and old.as_declared() == new
        return is_same and not is_stale(old, self.datasets)


def is_stale(job: Job, datasets: SqlDatasets) -> bool:
    """Whether its file, or the dialect to read it in, has changed since it was defined."""
    if not (job.sql and job.connection):
        return False
    dialect = dialect_of(datasets.connections[job.connection])
    return dialect not in (None, job.derivation.dialect) or is_edited(datasets.root, job)
