"""The promise that every sensor keeps: a read ends in time, and fails with one safe line."""

import os
import re
import threading
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import Future

from scheduler.core.units import format_duration, printable
from scheduler.datasets import limits
from scheduler.datasets.connections import secrets_in
from scheduler.datasets.readings import BusyError, Reading, SensorError

_LONGEST_MESSAGE = 400
_MOST_STUCK_READS = 3
_SECRET_NAME = re.compile(r"PASS|_PWD|SECRET|TOKEN|CREDENTIAL|KEY(_ID)?$", re.IGNORECASE)
#: A variable this short is a switch, and masking it would garble every message.
_SHORTEST_SECRET = 3


class Guarded:
    """A sensor made of a function, which may hang in a driver or raise anything."""

    def __init__(
        self,
        read: Callable[[], Reading],
        *,
        url: str = "",
        interval_s: float = limits.POLL_INTERVAL_S,
    ) -> None:
        self.interval_s = interval_s
        self._read = read
        self._url = url
        self._unfinished: list[Future[Reading]] = []

    def read(self) -> Reading:
        self._unfinished = [outcome for outcome in self._unfinished if not outcome.done()]
        if len(self._unfinished) >= _MOST_STUCK_READS:
            raise SensorError("earlier polls are still waiting for an answer. Check the server.")
        outcome: Future[Reading] = Future()
        # A daemon, since not every driver has timeouts and a stuck one must not delay our exit.
        reader = threading.Thread(target=self._fill, args=[outcome], name="sensor", daemon=True)
        reader.start()
        reader.join(_patience_s())
        if not outcome.done():
            self._unfinished.append(outcome)
            raise SensorError(f"there was no answer within {format_duration(_patience_s())}.")
        return outcome.result()

    def _fill(self, outcome: Future[Reading]) -> None:
        try:
            outcome.set_result(self._read())
        except Exception as error:
            # A new error, without the old as its cause, which may show a password.
            kind = BusyError if isinstance(error, BusyError) else SensorError
            outcome.set_exception(kind(safe_line(error, self._url)))


def safe_line(error: Exception, url: str = "", also: Iterable[str] = ()) -> str:
    """What it says, less the passwords of the URL and of the environment."""
    secrets = [*secrets_in(url, os.environ), *secrets_among(os.environ), *also]
    return one_line(without(secrets, _described(error)))


def secrets_among(environ: Mapping[str, str], also: Iterable[str] = ()) -> list[str]:
    """The values of variables that look like passwords, and of those named in `also`."""
    named = set(also)
    secrets = []
    for name, value in environ.items():
        if name in named or _SECRET_NAME.search(name):
            lines = [line.strip() for line in value.splitlines()]
            secrets += [line for line in lines if len(line) >= _SHORTEST_SECRET]
        if "://" in value:
            secrets += secrets_in(value, {})
    return secrets


def without(secrets: Iterable[str], text: str) -> str:
    # Longest first, so that a secret that begins another does not leave the rest showing.
    ordered = sorted(filter(None, secrets), key=len, reverse=True)
    return re.sub("|".join(map(re.escape, ordered)), "***", text) if ordered else text


def one_line(text: str) -> str:
    line = printable(" ".join(text.split()))
    return line if len(line) <= _LONGEST_MESSAGE else line[: _LONGEST_MESSAGE - 1] + "…"


def _patience_s() -> float:
    """Enough to connect and to ask, so that a driver's own timeout speaks first."""
    return 2 * limits.TIMEOUT_S + 10


def _described(error: Exception) -> str:
    # SQLAlchemy wraps the driver's error in the statement and a link to its own manual.
    cause = getattr(error, "orig", None) or error
    return str(cause) or type(cause).__name__
