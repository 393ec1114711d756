"""The process that runs a job's SQL file on its connection.

A job with a command of its own passes through here only when the file has been edited, and goes
on to that command if its datasets are still the same. Each run pays for every import here, so
what only an edit needs is imported then.
"""

import os
import re
import signal
import sys
import time
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import NamedTuple, NoReturn

from scheduler.core.dialects import dialect_of_url
from scheduler.core.errors import RefusedError, exiting_on_trouble
from scheduler.core.units import counted, format_elapsed, printable
from scheduler.datasets.readings import SensorError
from scheduler.datasets.sql_files import digest_of, read_sql
from scheduler.lineage.sql.parameters import TIME_KEYS, Bound, bind, opening
from scheduler.lineage.sql.statements import split
from scheduler.operations.sql.sessions import DatabaseError, Session, session_on

_LONGEST_ECHO = 70

_BEGINS = re.compile(
    r"START TRANSACTION\b|BEGIN($| (TRAN|TRANSACTION|WORK|DEFERRED|IMMEDIATE|EXCLUSIVE"
    r"|ISOLATION|READ)\b)"
)
_ENDS = re.compile(r"(COMMIT|END|ABORT)\b|ROLLBACK\b(?!.* TO\b)")
_REFUSES_A_TRANSACTION = re.compile(
    r"(VACUUM|DETACH|(FORCE )?CHECKPOINT|ALTER SYSTEM|(CREATE|DROP) (DATABASE|TABLESPACE)"
    r"|(CREATE (UNIQUE )?INDEX|DROP INDEX|REINDEX \w+) CONCURRENTLY|REINDEX (SCHEMA|DATABASE)"
    r"|PRAGMA (\w+ )?(JOURNAL_MODE|FOREIGN_KEYS|SYNCHRONOUS|WAL_CHECKPOINT|TEMP_STORE))\b"
)


class Step(NamedTuple):
    #: Its file and line.
    place: str
    text: str
    opening: str
    bound: Bound


def main(path: str, dialect: str, digest: str, definition_id: str, *command: str) -> None:
    root = os.environ["SCHED_WORKSPACE"]
    text = read_sql(root, path)
    if digest_of(text) != digest:
        _check_edit(root, definition_id, text)
    if command:
        _become(command)
    if not (url := os.environ.get("SCHED_CONNECTION_URL")):
        raise RefusedError(f"{path}: its connection has no URL. Give it one, or the job a command.")
    rows = _run(steps_in(path, text, dialect or dialect_of_url(url)), url, path)
    with open(os.environ["SCHED_REPORT"], "a", encoding="utf-8") as report:
        report.writelines(f"{key}={rows[key]}\n" for key in ("rows_written", "rows_deleted"))


def _check_edit(root: str, definition_id: str, text: str) -> None:
    from scheduler.execution import errands

    if not errands.is_offered(root):
        from scheduler.operations.sql.edits import check_before_running

        check_before_running(int(definition_id), text)
    elif errands.send(["sql-edit", definition_id, text]):
        sys.exit(1)


def steps_in(path: str, text: str, dialect: str | None) -> list[Step]:
    values, steps = _parameters(os.environ), []
    for statement in split(text, dialect):
        place, sql = f"{path}:{statement.line}", statement.text
        if statement.is_client_command:
            raise RefusedError(
                f"{place}: {sql.split()[0]} is a command of a SQL client, not of the database. "
                "Give the job a command that runs the file with that client."
            )
        steps.append(Step(place, sql, opening(sql, dialect), bind(sql, values, dialect)))
    if not steps:
        raise RefusedError(f"{path} has no statement yet. Write the job's SQL there.")
    controls = [s for s in steps if _BEGINS.match(s.opening) or _ENDS.match(s.opening)]
    if controls and _BEGINS.match(controls[-1].opening):
        raise RefusedError(f"{controls[-1].place}: this transaction never ends. Add a COMMIT.")
    return steps


def _parameters(environ: Mapping[str, str]) -> dict[str, str]:
    """The partition's keys, and `country` for each variable like PARAM_COUNTRY."""
    times = {key: f"SCHED_{key.upper()}" for key in TIME_KEYS}
    named = {
        name.removeprefix(prefix).lower(): value
        for prefix in ("PARAM_", "SCHED_KEY_")
        for name, value in environ.items()
        if name.startswith(prefix)
    }
    return named | {key: environ[name] for key, name in times.items() if name in environ}


def _run(steps: Sequence[Step], url: str, path: str) -> Counter[str]:
    has_own_transactions = any(_ENDS.match(step.opening) for step in steps)

    def can_join(step: Step) -> bool:
        return not (has_own_transactions or _REFUSES_A_TRANSACTION.match(step.opening))

    rows: Counter[str] = Counter()
    place = f"{path}: on connecting"
    try:
        with session_on(url) as session:
            for together, batch in groupby(steps, can_join):
                with session.committing(together=together):
                    for step in batch:
                        place = step.place
                        figure = "rows_deleted" if step.opening[:6] == "DELETE" else "rows_written"
                        rows[figure] += _execute(session, step)
                    place = f"{place}: on committing"
    except (DatabaseError, SensorError) as error:
        # A run's error quotes the log's last line, and a database's first one says the most.
        headline, _, details = str(error).strip().partition("\n")
        raise RefusedError(f"{details}\n{place}: {headline}".strip()) from None
    return rows


def _execute(session: Session, step: Step) -> int:
    echo = printable(" ".join(step.text[: 10 * _LONGEST_ECHO].split()))
    echo = echo if len(echo) <= _LONGEST_ECHO else f"{echo[:_LONGEST_ECHO]}…"
    # Begun before it runs, so that the log shows which statement is taking its time.
    print(f"{step.place}: {echo}", end="")
    started_at = time.monotonic()
    try:
        rows = session.execute(step.bound, step.opening)
        count = "" if rows is None else f"{counted(rows, 'row')}, "
        print(f"  ({count}{format_elapsed(time.monotonic() - started_at)})", end="")
    finally:
        print()
    return rows or 0


def _become(command: Sequence[str]) -> NoReturn:
    for ignored_by_python in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored_by_python, signal.SIG_DFL)
    try:
        os.execvp(command[0], list(command))
    except OSError as error:
        raise RefusedError(f"cannot start {command[0]}: {error.strerror}.") from None


if __name__ == "__main__":
    try:
        with exiting_on_trouble():
            main(*sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit("Stopped, and its statement was cancelled.")
