"""Live updates. What is new is read and encoded once, however many are listening."""

import logging
import queue
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

import msgspec
from werkzeug.exceptions import ServiceUnavailable, TooManyRequests

from scheduler.core.errors import RefusedError
from scheduler.operations.access import Caller
from scheduler.operations.reports.news import EventNews, JobNews
from scheduler.operations.workspace import Workspace

#: Each takes one of the server's threads.
MAX_LISTENERS = 64
#: A token counts as one caller with all the sessions that were opened with it.
MAX_PER_CALLER = 24

_LOOK_INTERVAL_S = 0.025
#: After reading news, a reader rests this many times as long, so that a build keeps its cores.
_REST_FACTOR = 15
#: How much work a reader may do without rest, which keeps a lone change quick.
_BURST_S = 0.25
#: About what it costs other threads to pass one message on to one listener.
_SENDING_S = 0.0003
_HEARTBEAT_S = 3.0
#: A listener that falls this far behind is let go, and starts afresh when it comes back.
_BACKLOG = 200

_Inbox = queue.Queue[bytes]


class Places:
    """Shares the listeners' threads out, so that no caller can keep the others from following."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._taken: Counter[Caller] = Counter()

    def take(self, caller: Caller) -> None:
        with self._lock:
            if self._taken[caller] >= MAX_PER_CALLER:
                raise TooManyRequests(
                    f'"{caller.name}" has {MAX_PER_CALLER} streams open already. '
                    "Close some, or use another token.",
                    retry_after=5,
                )
            if self._taken.total() >= MAX_LISTENERS:
                raise ServiceUnavailable(
                    f"{MAX_LISTENERS} clients are following already. Try again later.",
                    retry_after=5,
                )
            self._taken[caller] += 1

    def give_back(self, caller: Caller) -> None:
        with self._lock:
            self._taken -= Counter([caller])


class Feed:
    """For callers who may all see the same. It reads the store only while someone listens."""

    def __init__(self, workspace: Workspace, places: Places) -> None:
        self._workspace = workspace
        self._places = places
        self._lock = threading.Lock()
        self._audience: _Audience | None = None

    def listen(
        self, caller: Caller, is_welcome: Callable[[], bool]
    ) -> tuple[Iterator[bytes], Callable[[], None]]:
        """Server-sent events, and what to call when the listener has gone."""
        self._places.take(caller)
        inbox: _Inbox = queue.Queue(_BACKLOG)
        try:
            with self._lock:
                if not (self._audience and self._audience.join(inbox)):
                    self._audience = _Audience(self._workspace, inbox)
                audience = self._audience
        except BaseException:
            self._places.give_back(caller)
            raise

        def leave() -> None:
            audience.leave(inbox)
            self._places.give_back(caller)

        return _messages(inbox, lambda: audience.has(inbox) and is_welcome()), leave


class _Audience:
    """It ends with its last listener."""

    def __init__(self, workspace: Workspace, first: _Inbox) -> None:
        self._lock = threading.Lock()
        self._inboxes = {first}
        events, self._jobs = EventNews(workspace), JobNews(workspace)
        first.put(_message("jobs", self._jobs.everything()))
        for name, read in (("events", events.read), ("jobs", self._jobs.read)):
            threading.Thread(target=self._follow, args=(name, read), daemon=True).start()

    def join(self, inbox: _Inbox) -> bool:
        with self._lock:
            if self._inboxes:
                inbox.put(_message("jobs", self._jobs.everything()))
                self._inboxes.add(inbox)
            return bool(self._inboxes)

    def has(self, inbox: _Inbox) -> bool:
        return inbox in self._inboxes

    def leave(self, inbox: _Inbox) -> None:
        with self._lock:
            self._inboxes.discard(inbox)

    def _follow(self, name: str, read: Callable[[], Any]) -> None:
        credit_s = _BURST_S
        try:
            while self._inboxes:
                began_s = time.thread_time()
                if news := read():
                    self._send(_message(name, news))
                    credit_s -= _SENDING_S * len(self._inboxes)
                credit_s -= time.thread_time() - began_s
                rest_s = max(_LOOK_INTERVAL_S, -credit_s * _REST_FACTOR)
                time.sleep(rest_s)
                credit_s = min(_BURST_S, credit_s + rest_s / _REST_FACTOR)
        except RefusedError as error:
            logging.getLogger(__name__).error("Live updates have stopped: %s", error)
        finally:
            with self._lock:
                self._inboxes.clear()

    def _send(self, message: bytes) -> None:
        with self._lock:
            for inbox in list(self._inboxes):
                try:
                    inbox.put_nowait(message)
                except queue.Full:
                    self._inboxes.remove(inbox)


def _messages(inbox: _Inbox, goes_on: Callable[[], bool]) -> Iterator[bytes]:
    while goes_on():
        until = time.monotonic() + _HEARTBEAT_S
        with suppress(queue.Empty):
            while (left_s := until - time.monotonic()) > 0:
                message = inbox.get(timeout=left_s)
                if b'"token.revoked"' in message and not goes_on():
                    return
                yield message
        yield _message("beat", time.time())


def _message(name: str, data: Any) -> bytes:
    return b"event: %s\ndata: %s\n\n" % (name.encode(), msgspec.json.encode(data))
