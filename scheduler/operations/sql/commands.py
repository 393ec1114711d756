"""The tables that SQL inside a shell command touches, and the job does not declare."""

import os
import posixpath
import re
from collections.abc import Iterator, Sequence
from shlex import quote

from scheduler.core.definitions import Job
from scheduler.core.errors import RefusedError
from scheduler.core.names import escape
from scheduler.core.scripts import SqlCall
from scheduler.core.shell import UNKNOWN
from scheduler.core.units import printable
from scheduler.datasets import connections as urls
from scheduler.datasets.databases.single_writers import database_file
from scheduler.datasets.sql_files import read_sql
from scheduler.lineage.sql import read_script
from scheduler.lineage.sql.results import Script
from scheduler.operations.paths import Folder
from scheduler.operations.sql.datasets import SOME_CONNECTION, SqlDatasets, dialect_of

#: By client, the dialect that it speaks, and then those of other servers that it can reach.
_DIALECTS = {
    "psql": ("postgres", "redshift", "materialize", "risingwave"),
    "mysql": ("mysql", "singlestore", "doris", "starrocks"),
    "mariadb": ("mysql",),
    "hive": ("hive",),
    "beeline": ("hive", "spark", "impala"),
    "spark-sql": ("spark", "hive", "databricks"),
    "impala-shell": ("impala", "hive"),
    "sqlite": ("sqlite",),
    "duckdb": ("duckdb",),
}
_FILE_CLIENTS = ("sqlite", "duckdb")
_DECLARED_FILE = re.compile(r"\$\{SCHED_(IN|OUT)PUT")


def undeclared(
    job: Job, calls: Sequence[SqlCall], datasets: SqlDatasets, folder: Folder
) -> tuple[list[str], list[str]]:
    """The flags to add, as they would be typed in `folder`, and the notes that say so."""
    read: dict[str, None] = {}
    written: dict[str, None] = {}
    problems = []
    for call in (_Call(job, each, datasets) for each in calls):
        try:
            script = call.script()
            inputs, outputs = call.undeclared(script)
        except RefusedError as error:
            problems.append(str(error))
            continue
        read |= dict.fromkeys(inputs)
        written |= dict.fromkeys(outputs)
        problems += [problem.error for problem in script.problems]
        problems += [f'"{each.name}" holds a placeholder' for each in script.unresolved]
    sides = {"-i": [text for text in read if text not in written], "-o": list(written)}
    flags = [f"{f} {quote(folder.spell_dataset(t))}" for f, texts in sides.items() for t in texts]
    notes = list(_advice(flags))
    if problems and not (job.reads or job.outputs):
        problem = printable(problems[0]).rstrip(".")
        notes.append(f"Not all of its command's SQL is understood ({problem}). Declare its tables.")
    return flags, notes


def _advice(flags: list[str]) -> Iterator[str]:
    if flags:
        yield f"The SQL in its command touches data that is not declared. Add: {' '.join(flags)}"
    if any(f"db://{SOME_CONNECTION}/" in flag for flag in flags):
        yield f"For {SOME_CONNECTION}, put the name that `sched connection add` gives its database."


class _Call:
    def __init__(self, job: Job, call: SqlCall, datasets: SqlDatasets) -> None:
        self._job = job
        self._call = call
        self._datasets = datasets
        self._client = call.client.rstrip("0123456789.")
        self._cwd = posixpath.normpath(posixpath.join(job.cwd, call.folder.replace(UNKNOWN, "")))
        self._paths = [os.path.join(datasets.root, self._cwd, each) for each in call.operands]
        self._connections = self._possible_connections()

    def script(self) -> Script:
        """Of all its SQL as one, since a temporary table lasts from one -c to the next."""
        paths = (posixpath.normpath(posixpath.join(self._job.cwd, f)) for f in self._call.files)
        files = [read_sql(self._datasets.root, path) for path in paths if path != self._job.sql]
        connection = self._datasets.connections.get(self._connections[0])
        dialects = _DIALECTS[self._client]
        is_its_own = connection and connection.dialect in dialects and len(self._connections) == 1
        dialect = connection.dialect if connection and is_its_own else dialects[0]
        return read_script("\n;\n".join([*files, *self._call.texts]), dialect, columns=False)

    def undeclared(self, script: Script) -> tuple[list[str], list[str]]:
        """What it reads and what it writes that is declared on none of its connections."""
        job, sole = self._job, len(self._connections) == 1
        named = self._connections[0] if sole else SOME_CONNECTION
        found: tuple[list[str], list[str]] = ([], [])
        for side, declared in enumerate((job.reads + job.outputs, job.outputs)):
            for relation in (script.inputs, script.outputs)[side]:
                alone = Script(inputs=[relation], unresolved=script.unresolved)
                spellings = (t for c in self._connections for t in self._named(alone, c))
                is_declared = any(self._datasets.overlaps(text, declared) for text in spellings)
                if not is_declared and (relation.is_location or self._has_lasting_tables()):
                    found[side].extend(self._named(alone, named))
        return found

    def _named(self, script: Script, connection: str) -> list[str]:
        return self._datasets.touched(script, connection, self._cwd)[0]

    def _has_lasting_tables(self) -> bool:
        """Not in memory, nor in a database file that the job declares as a whole."""
        if self._client not in _FILE_CLIENTS:
            return True
        operands, declared = self._call.operands, self._job.reads + self._job.outputs
        if not operands or ":memory:" in operands or any(map(_DECLARED_FILE.match, operands)):
            return False
        paths = (escape(os.path.normpath(path)) for path in self._paths)
        return not any(self._datasets.overlaps(path, declared) for path in paths)

    def _possible_connections(self) -> list[str]:
        """By the best evidence that there is."""
        job, known = self._job, self._datasets.connections
        files, operands = set(map(os.path.realpath, self._paths)), self._call.operands
        fitting = [n for n, c in known.items() if dialect_of(c) in (None, *_DIALECTS[self._client])]
        tables = (text for text in job.reads + job.outputs if text.startswith("db://"))
        declared = {text.split("/")[2]: None for text in tables}
        databases = {operand.rpartition("/")[2] for operand in operands} - {""}
        is_file = self._client in _FILE_CLIENTS
        return (
            [
                n
                for n in fitting
                if is_file and database_file(known[n], self._datasets.root) in files
            ]
            or ([job.connection] if job.connection in fitting and job.connection else [])
            or [name for name in fitting if urls.database_of(known[name].url or "") in databases]
            or [name for name in declared if name in fitting or name not in known]
            or [name for name in fitting if not (is_file and known[name].url)]
            or [SOME_CONNECTION]
        )
