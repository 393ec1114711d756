"""What a command is given: its arguments and its environment. Names travel only in the latter."""

import shlex
import sys
from collections.abc import Mapping
from functools import cache

from msgspec import json

from scheduler.core.dataset_settings import DatasetSettings, for_reading
from scheduler.core.definitions import Definition, Definitions, Job
from scheduler.core.inheritance import inherited, store_password
from scheduler.core.partitions import family_of, template_of
from scheduler.core.passwords import without_passwords
from scheduler.datasets.connections import expanded, secrets_in
from scheduler.datasets.readings import SensorError
from scheduler.datasets.sql_files import is_edited
from scheduler.execution.assignments import MOST_NUMBERED, Assignment
from scheduler.execution.protocol import Launch, UnlaunchableError

#: Named at each launch and never stored, so that sched can be moved or upgraded.
_SQL_RUNNER = (sys.executable, "-P", "-u", "-m", "scheduler.operations.sql.runner")
#: How a job's command calls the sched that launches it, since its PATH may have another, or none.
OWN_SCHED = '"$SCHED_PYTHON" -P -m scheduler'
FORMAT_VARIABLE = "SCHED_FORMAT"


class Environment:
    def __init__(
        self,
        definitions: Definitions,
        root: str,
        environ: Mapping[str, str],
        *,
        is_worker: bool = False,
    ) -> None:
        self._definitions = definitions
        self._root = root
        self._environ = environ
        self._is_worker = is_worker
        #: Any job can see the variables that a connection names, so they are masked in all logs.
        self._passwords = _own_passwords(environ)
        for connection in definitions.connections.values():
            self._passwords += secrets_in(connection.url or "", environ)

    def inherited(self) -> dict[str, str]:
        return inherited(self._environ, self._definitions)

    def launch_for(self, assignment: Assignment) -> Launch:
        root, definition, job = self._root, assignment.definition, assignment.definition.job
        secrets = self._secrets(job)
        env = {
            **self._programs(definition),
            **job.env,
            **secrets,
            **self._connection(job),
            **self._formats(job),
            **assignment.locations,
            **assignment.variables,
            "SCHED_WORKSPACE": root,
            "SCHED_PYTHON": sys.executable,
        }
        return Launch(
            run_id=assignment.run_id,
            argv=self._argv(definition),
            cwd=job.cwd if job.cwd.startswith("/") else f"{root}/{job.cwd}".removesuffix("/."),
            env=env,
            secrets=[*secrets.values(), *self._passwords],
            timeout_s=job.timeout_s,
            folders=assignment.folders,
            inputs=assignment.inputs,
            changed=assignment.changed,
            takes_slot=not job.streaming,
        )

    def _programs(self, definition: Definition) -> Mapping[str, str]:
        """The PATH of the shell that registered a job means nothing on a worker's machine."""
        if not self._is_worker:
            return definition.local_env
        return {name: self._environ[name] for name in ["VIRTUAL_ENV"] if name in self._environ}

    def _argv(self, definition: Definition) -> list[str]:
        job = definition.job
        argv = [*_words(job.shell), "-c", job.command] if job.command else []
        if job.sql is None or (argv and not is_edited(self._root, job)):
            return argv
        dialect, digest = job.derivation.dialect or "", job.derivation.digest
        return [*_SQL_RUNNER, job.sql, dialect, digest, str(definition.id), *argv]

    def _secrets(self, job: Job) -> dict[str, str]:
        if unset := [name for name in job.secrets if name not in self._environ]:
            place = "on its worker" if self._is_worker else "where sched runs"
            raise UnlaunchableError(f"the secret {unset[0]} is not set {place}. Export it there.")
        return {name: self._environ[name] for name in job.secrets}

    def _formats(self, job: Job) -> dict[str, str]:
        """For templates, what a path does not say: its dataset, and how that is written."""
        formats = {}
        for number, text in enumerate(job.reads[:MOST_NUMBERED], 1):
            name = family_of(text)
            if name in self._definitions.datasets or template_of(name):
                settings = for_reading(self._definitions.datasets.get(name, DatasetSettings()))
                formats[f"{FORMAT_VARIABLE}_{number}"] = json.encode([name, settings]).decode()
        return formats

    def _connection(self, job: Job) -> dict[str, str]:
        connection = self._definitions.connections.get(job.connection or "")
        if connection is None or connection.url is None:
            return {}
        try:
            return {"SCHED_CONNECTION_URL": expanded(connection.url, self._environ, self._root)}
        except SensorError as error:
            raise UnlaunchableError(f'connection "{job.connection}": {error}') from None


def _own_passwords(environ: Mapping[str, str]) -> list[str]:
    """The store's and the broker's. A job may come by them in config.toml or another variable."""
    urls = [url for key in ("DATABASE", "BROKER") if (url := environ.get(f"SCHED_{key}_URL"))]
    found = [store_password(environ), *(each for url in urls for each in secrets_in(url, environ))]
    # One such as postgres:postgres is no secret, and masking the word would only garble logs.
    public = " ".join(map(without_passwords, urls))
    return [password for password in found if password and password not in public]


@cache
def _words(shell: str) -> list[str]:
    return shlex.split(shell)
