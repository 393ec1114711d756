"""A larger workspace from a made one: so many companies with the same story, side by side.

Playing a million runs through the board takes far longer than copying their rows.
The copies' ids interleave, so that rows stay in the order of time. Sentences are left as they are.
"""

import re
import shutil
import sqlite3
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path

import msgspec
from sqlalchemy import Table

from scheduler.core.definitions import Job
from scheduler.core.places import ROOT
from scheduler.datasets.recipes import DEFINITION, Recipes
from scheduler.execution.logs.files import LogFiles
from scheduler.operations.workspace import Workspace
from scheduler.state_folder import STATE_FOLDER
from scheduler.store import tables as t
from scheduler.store.belonging import STORE_FILE

_TABLES = (
    *(t.jobs, t.definitions, t.datasets, t.tasks, t.job_states, t.dataset_states),
    *(t.mentions, t.versions, t.runs, t.run_versions, t.events),
)
_ID = re.compile(r"(.+_)?id|until_event|cause_run")
#: The JSON that holds names of datasets, ids of runs or digests of definitions.
_DOCUMENTS = (t.definitions.c.job, t.tasks.c.memory, t.dataset_states.c.version)
_NAMES = {
    "name": "'firm' || copy || '/' || name",
    "place": f"'{ROOT}/firm' || copy || substr(place, {len(ROOT) + 1})",
}
_COUNTERS = ("last_event", "last_run", "last_definition_event")


def multiply(original: Path, folder: Path, copies: int) -> None:
    workspace = Workspace(folder, folder)
    workspace.create()
    workspace.store.close()
    shutil.copy(original / STATE_FOLDER / "config.toml", workspace.state_dir)
    with closing(sqlite3.connect(workspace.state_dir / STORE_FILE)) as store:
        store.executescript("PRAGMA journal_mode = OFF; PRAGMA cache_size = -500000")
        store.execute("ATTACH ? AS original", [str(original / STATE_FOLDER / STORE_FILE)])
        jobs = (text for (text,) in store.execute("SELECT job FROM original.definitions"))
        store.create_function("reworded", 2, _Rewording(original, copies, jobs))
        store.execute("CREATE TEMP TABLE copies (copy INTEGER PRIMARY KEY)")
        store.executemany("INSERT INTO copies VALUES (?)", ([copy] for copy in range(copies)))
        for table in _TABLES:
            store.execute(_copying(table, copies))
        lasts = ", ".join(f"({name} + 1) * {copies} - 1" for name in _COUNTERS)
        store.execute(
            f"UPDATE workspace SET ({', '.join(_COUNTERS)}, commits) = "
            f"(SELECT {lasts}, commits FROM original.workspace)"
        )
        store.commit()
        store.execute("PRAGMA main.journal_mode = WAL")
    for copy in range(copies):
        shutil.copytree(original, folder / f"firm{copy}", ignore=shutil.ignore_patterns(".*"))
        for log in (original / STATE_FOLDER).glob("logs/*/*.log"):
            place = Path(
                LogFiles(str(workspace.state_dir), int(log.stem) * copies + copy).segment(0)
            )
            place.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(log, place)


def _copying(table: Table, copies: int) -> str:
    def value(name: str) -> str:
        if _ID.fullmatch(name):
            return f"{name} * {copies} + copy"
        if any(table.c[name] is each for each in _DOCUMENTS):
            return f"reworded({name}, copy)"
        return _NAMES.get(name, name)

    names = table.c.keys()
    return (
        f"INSERT INTO main.{table.name} ({', '.join(names)}) "
        f"SELECT {', '.join(map(value, names))} FROM original.{table.name} CROSS JOIN copies"
    )


class _Rewording:
    """Gives a copy's version of one of `_DOCUMENTS`."""

    def __init__(self, original: Path, copies: int, jobs: Iterable[str]) -> None:
        folders = "|".join(each.name for each in original.glob("[!.]*/"))
        self._before_name = re.compile(f'(?<=")(?=({folders})/)')
        self._copies = copies
        self._recipes = Recipes(str(original))
        self._jobs_by_digest = {self._digest(job): job for job in jobs}

    def __call__(self, text: str | None, copy: int) -> str | None:
        return text and re.sub(
            f'(?<="{DEFINITION}":")\\w+',
            lambda old: self._digest(self._moved(self._jobs_by_digest[old[0]], copy)),
            self._moved(text, copy),
        )

    def _moved(self, text: str, copy: int) -> str:
        text = re.sub(r'(?<=run_id":)\d+', lambda old: str(int(old[0]) * self._copies + copy), text)
        return self._before_name.sub(f"firm{copy}/", text)

    def _digest(self, job: str) -> str:
        return self._recipes.of(msgspec.json.decode(job, type=Job))[DEFINITION]
