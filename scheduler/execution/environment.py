"""What a command is given: its arguments and its environment. Names travel only in the latter."""

import shlex
import sys
from collections.abc import Iterable, Iterator, Mapping
from functools import cache

from scheduler.core.definitions import Catalog, Definition, Job
from scheduler.core.fields import MAX_TEXT_BYTES
from scheduler.core.inheritance import inherited
from scheduler.core.names import Name
from scheduler.core.periods import containing
from scheduler.core.records import DatasetMemory, Versions
from scheduler.core.tasks import Dataset, Task
from scheduler.datasets.readings import SensorError
from scheduler.datasets.sql_files import is_edited
from scheduler.execution.outputs import Outputs
from scheduler.execution.protocol import Launch

#: The environment has a size limit. Further inputs are still in `SCHED_INPUT_LIST`.
MOST_NUMBERED = 1000
#: Named at each launch and never stored, so that sched can be moved or upgraded.
_SQL_RUNNER = (sys.executable, "-P", "-u", "-m", "scheduler.operations.sql_runner")
#: How a job's command calls the sched that launches it, since its PATH may have another, or none.
OWN_SCHED = '"$SCHED_PYTHON" -P -m scheduler'


class UnlaunchableError(Exception):
    """The command lacks something that it was promised."""


class Environment:
    def __init__(self, catalog: Catalog, root: str, environ: Mapping[str, str]) -> None:
        self._catalog = catalog
        self._root = root
        self._environ = environ
        #: Any job can see the variables that a connection names, so they are masked in all logs.
        self._passwords: list[str] = []
        if urls := [
            connection.url for connection in catalog.connections.values() if connection.url
        ]:
            from scheduler.datasets.connections import secrets_in

            self._passwords = [secret for url in urls for secret in secrets_in(url, environ)]

    def inherited(self) -> dict[str, str]:
        return inherited(self._environ, self._catalog)

    def launch_for(self, task: Task, outputs: Outputs) -> Launch:
        run, root = task.run, self._root
        assert run
        job = run.definition.job
        secrets = self._secrets(job)
        env = {
            **run.definition.local_env,
            **job.env,
            **secrets,
            **self._connection(job),
            **_numbered("SCHED_INPUT", map(_location, task.inputs)),
            **_numbered("SCHED_OUTPUT", outputs.locations()),
            **_keys(task),
            "SCHED_JOB": task.name,
            "SCHED_RUN_ID": str(run.id),
            "SCHED_ATTEMPT": str(run.attempt),
            "SCHED_WORKSPACE": root,
            "SCHED_PYTHON": sys.executable,
        }
        return Launch(
            run_id=run.id,
            argv=self._argv(run.definition),
            cwd=job.cwd if job.cwd.startswith("/") else f"{root}/{job.cwd}".removesuffix("/."),
            env=env,
            secrets=[*secrets.values(), *self._passwords],
            timeout_s=job.timeout_s,
            folders=outputs.folders(),
            inputs=list(self._changed_since(task, {})),
            changed=list(self._changed_since(task, task.last_read)),
        )

    def _argv(self, definition: Definition) -> list[str]:
        job = definition.job
        argv = [*_words(job.shell), "-c", job.command] if job.command else []
        if job.sql is None or (argv and not is_edited(self._root, job)):
            return argv
        dialect, digest = job.derivation.dialect or "", job.derivation.digest
        return [*_SQL_RUNNER, job.sql, dialect, digest, str(definition.id), *argv]

    def _secrets(self, job: Job) -> dict[str, str]:
        if unset := [name for name in job.secrets if name not in self._environ]:
            raise UnlaunchableError(
                f"the secret {unset[0]} is not set where sched runs. Export it there."
            )
        return {name: self._environ[name] for name in job.secrets}

    def _connection(self, job: Job) -> dict[str, str]:
        connection = self._catalog.connections.get(job.connection or "")
        if connection is None or connection.url is None:
            return {}
        from scheduler.datasets.connections import expanded

        try:
            return {"SCHED_CONNECTION_URL": expanded(connection.url, self._environ, self._root)}
        except SensorError as error:
            raise UnlaunchableError(f'connection "{job.connection}": {error}') from None

    def _changed_since(self, task: Task, read: Versions) -> Iterator[str]:
        for dataset in task.reads:
            number = read.get(dataset.key, 0)
            if not (dataset.is_gather and dataset.family):
                yield from _files(dataset.name, dataset.memory, number)
                continue
            for partition, memory in sorted(dataset.family.matching(dataset.partition)):
                if memory.version and memory.version.number > number:
                    name = dataset.family.template.name_of(partition, self._root)
                    yield from _files(name, memory, number)


@cache
def _words(shell: str) -> list[str]:
    return shlex.split(shell)


def _numbered(variable: str, values: Iterable[str]) -> dict[str, str]:
    return {
        variable if number == 1 else f"{variable}_{number}": value
        for number, value in zip(range(1, MOST_NUMBERED + 1), values, strict=False)
    }


def _location(window: list[Dataset]) -> str:
    """A window is given whole, one a line: its last day alone would pass for it unnoticed."""
    if len(window) == 1:
        return window[0].name.location
    lines = "\n".join(dataset.name.location for dataset in window if dataset.memory.present)
    return lines if len(lines) * 4 < MAX_TEXT_BYTES else "see SCHED_INPUT_LIST"


def _keys(task: Task) -> dict[str, str]:
    period, free = task.partition
    keys = {f"SCHED_KEY_{name.upper()}": value for name, value in free}
    for grain in task.roster.layout.grains if period else ():
        assert period
        keys[f"SCHED_{grain.name.upper()}"] = containing(period.start, grain).text
    return keys | ({"SCHED_PARTITION": task.key.partition} if task.key.partition else {})


def _files(name: Name, memory: DatasetMemory, after: int) -> Iterator[str]:
    """The files that changed after a version, or the dataset itself if it has none to list."""
    if not memory.present or not memory.version or memory.version.number <= after:
        return
    if name.is_local or (memory.version.size_bytes and name.pattern):
        newer = sorted(path for path, member in memory.members.items() if member.since > after)
        yield from map(name.member_path, newer)
    else:
        yield name.location
