"""`--probe`: a shell command whose output changes when the data does."""

import os
import re
from collections.abc import Iterable

from scheduler.core.definitions import DEFAULT_SHELL
from scheduler.core.inheritance import without_settings
from scheduler.core.names import Name
from scheduler.datasets.children import last_line, run_child
from scheduler.datasets.digests import reading_of
from scheduler.datasets.guard import secrets_among, without
from scheduler.datasets.readings import Reading, SensorError
from scheduler.datasets.tables import is_partitioned

_NAMED_VARIABLE = re.compile(r"\$\{?([A-Za-z_][A-Za-z0-9_]*)")


def read_probe(command: str, name: Name, root: str, passwords: Iterable[str]) -> Reading:
    env = without_settings(os.environ)
    argv = [*DEFAULT_SHELL.split(), "-c", command]
    finished = run_child("the probe", argv, root, env | {"SCHED_DATASET": name.text})
    if code := finished.exit_code:
        secrets = [*passwords, *secrets_among(env, also=_NAMED_VARIABLE.findall(command))]
        complaint = last_line(without(secrets, finished.complaints))
        ending = f"exited with {code}" if code > 0 else f"was killed by signal {-code}"
        raise SensorError(f"the probe {ending}" + (f": {complaint}" if complaint else "."))
    return _parsed(finished.output.decode("utf-8-sig", "backslashreplace"), name)


def _parsed(output: str, name: Name) -> Reading:
    lines = [line for line in output.split("\n") if line.strip()]
    with_tab = sum("\t" in line for line in lines)
    if with_tab == len(lines):
        return reading_of(([part.strip() for part in line.split("\t", 1)] for line in lines), 1)
    if with_tab and is_partitioned(name):
        raise SensorError(
            "some of the probe's lines have no tab. Print only partition<TAB>value lines, "
            "and send the rest to standard error."
        )
    # Bare names, as SHOW PARTITIONS prints them, show that partitions come and go.
    return reading_of(([line.strip()] for line in lines), int(is_partitioned(name)))
