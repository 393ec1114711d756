"""The dashboard and the API, with 2,000 jobs and 100,000 runs."""

import shutil
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import history
from benchmarks.dashboard import api, pages
from benchmarks.dashboard.client import served
from benchmarks.dashboard.followers import followers

__all__ = ["dashboard", "followers"]

_PROBE = {"name": "probe", "command": "cksum probe.txt > probed.txt", "inputs": ["probe.txt"]}


def dashboard(repeat: int, slots: int) -> Iterator[object]:
    with TemporaryDirectory(prefix="sched-benchmark-") as scratch:
        folder = Path(scratch, "warehouse")
        with history.workspace_of(history.MEDIUM) as made:
            shutil.copytree(made, folder)
        with served(folder, slots) as client:
            client.send("PUT", "job", _PROBE)
            client.wait_until_idle()
            yield from pages.figures(client, folder / "probe.txt", repeat)
            yield from api.figures(client, folder / "probe.txt")
