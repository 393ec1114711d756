"""`shell:` rules. The data's name reaches the command only through its environment."""

import os
import subprocess
import sys
import threading
from typing import IO

from scheduler.catalog.checks.locating import name_of
from scheduler.catalog.checks.protocol import Batch
from scheduler.catalog.data.source import Source
from scheduler.core.checks import Check, Ruling
from scheduler.core.definitions import DEFAULT_SHELL
from scheduler.core.units import printable
from scheduler.datasets.connections import secrets_in
from scheduler.datasets.guard import secrets_among, without

_KEPT_BYTES = 64 * 1024
_SHOWN_LETTERS = 2000
#: For the last output, since a daemon that the command leaves may keep the pipe open.
_LINGER_S = 1.0
_CANNOT_RUN = {126: "its program cannot be executed", 127: "its program was not found"}


def run_command(command: str, check: Check, source: Source, partition: str, batch: Batch) -> Ruling:
    name = name_of(source.name, partition, batch.root)
    if name.is_local and not os.path.exists(source.staged or name.base_path):
        return Ruling("error", f"{name.text} does not exist")
    env = {key: os.environ[key] for key in batch.inherited if key in os.environ} | {
        "SCHED_INPUT": source.staged or name.location,
        "SCHED_DATASET": check.dataset,
        "SCHED_PARTITION": partition,
        "SCHED_PYTHON": sys.executable,
    }
    code, output = _run(command, os.path.join(batch.root, check.cwd), env)
    urls = filter(None, (each.url for each in batch.connections.values()))
    secrets = [
        *secrets_among(os.environ),
        *(s for url in urls for s in secrets_in(url, os.environ)),
    ]
    lines = without(secrets, output).strip()[-_SHOWN_LETTERS:].splitlines()
    detail = "\n".join(map(printable, lines))
    if code < 0 or code in _CANNOT_RUN:
        summary = _CANNOT_RUN.get(code, f"its command was killed by signal {-code}")
        return Ruling("error", summary, detail=detail)
    return Ruling("failed" if code else "passed", f"the command exited with {code}", detail=detail)


def _run(command: str, cwd: str, env: dict[str, str]) -> tuple[int, str]:
    """It stays in our process group, and so ends with us."""
    child = subprocess.Popen(
        [*DEFAULT_SHELL.split(), "-c", command],
        bufsize=0,
        cwd=cwd,
        env=env,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    )
    tail = bytearray()
    reader = threading.Thread(target=_keep_tail, args=(child.stdout, tail), daemon=True)
    reader.start()
    code = child.wait()
    reader.join(_LINGER_S)
    return code, bytes(tail).decode(errors="replace")


def _keep_tail(pipe: IO[bytes], tail: bytearray) -> None:
    with pipe:
        while chunk := pipe.read(_KEPT_BYTES):
            tail.extend(chunk)
            del tail[:-_KEPT_BYTES]
