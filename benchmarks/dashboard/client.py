"""A scheduler that is up, and calls to its API."""

import json
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from http.client import HTTPConnection
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from benchmarks.tools import SCHED, BenchmarkError, run, up


@dataclass(frozen=True)
class Client:
    url: str
    token: str

    def connect(self, method: str, path: str, body: Any = None) -> HTTPConnection:
        connection = HTTPConnection(urlsplit(self.url).netloc, timeout=120)
        headers = {"Authorization": f"Bearer {self.token}"}
        connection.request(method, f"/api/v1/{path}", body and json.dumps(body), headers)
        return connection

    def send(self, method: str, path: str, body: Any = None) -> bytes:
        with closing(self.connect(method, path, body)) as connection:
            response = connection.getresponse()
            content = response.read()
        if response.status >= 400:
            raise BenchmarkError(f"{method} {path} gave {response.status}: {content!r}")
        return content

    def get(self, path: str) -> Any:
        return json.loads(self.send("GET", path))

    def post(self, path: str, body: Any) -> Any:
        return json.loads(self.send("POST", path, body))

    def wait_until_idle(self) -> None:
        """Cron times have come since the history was made."""
        while self.get("status?state=running&state=queued"):
            time.sleep(0.5)


@contextmanager
def served(folder: Path, slots: int) -> Iterator[Client]:
    name = f"benchmark-{time.time():.0f}"  # the workspace may have been used before
    token = run(SCHED, "token", "create", name, "--role", "admin", folder=folder).strip()
    with up(folder, slots):
        yield Client(url_of(folder), token)


def url_of(folder: Path) -> str:
    return run(SCHED, "login", folder=folder).partition("/login")[0]
