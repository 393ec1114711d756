"""What SCHED_SERVER and SCHED_TOKEN lead to, and which folder here stands for the workspace."""

import os
import re
import time
from collections.abc import Callable, Mapping
from ipaddress import ip_address
from pathlib import Path
from typing import Concatenate, ParamSpec, Self, TypeVar
from urllib.parse import urlsplit

from scheduler.cli import output
from scheduler.core import fields
from scheduler.core.errors import RefusedError, at
from scheduler.core.requests import Answer
from scheduler.engine.settings import read_origin
from scheduler.operations.steering.following import OnEvents
from scheduler.operations.workspace import Workspace
from scheduler.server.client import Client
from scheduler.server.transport import Transport
from scheduler.state_folder import STATE_FOLDER

P = ParamSpec("P")
R = TypeVar("R")

_ROOT_MARKS = (STATE_FOLDER, ".git")
_FOLLOW_INTERVAL_S = 0.25


def transport(environ: Mapping[str, str]) -> Transport:
    address, token = _address(environ), environ.get("SCHED_TOKEN", "").strip()
    if not token:
        raise RefusedError(
            f"SCHED_SERVER is {address}, but SCHED_TOKEN is not set. "
            "Have a token made there with `sched token create NAME --role ROLE`."
        )
    if not re.fullmatch(r"[!-~]+", token):
        raise RefusedError("SCHED_TOKEN holds more than a token. Set it to the token alone.")
    authorities = environ.get("SSL_CERT_FILE") or environ.get("REQUESTS_CA_BUNDLE")
    return Transport(address, token, authorities or None)


class Remote:
    """A workspace behind a server. `named` is the folder here that stands for its root."""

    follow_interval_s = _FOLLOW_INTERVAL_S

    def __init__(self, here: Path, named: Path | None) -> None:
        self._here = here.resolve()
        self._known_root = named.resolve() if named else marked_root(self._here)
        self._root = self._known_root or self._here
        #: Where the server reads paths from. It has nothing that lies beside the root here.
        self._base = self._here if self._here.is_relative_to(self._root) else self._root
        folder = str(self._base.relative_to(self._root))
        self._client = Client(transport(os.environ), folder, output.remark)

    def ask(
        self, handler: Callable[Concatenate[Workspace, P], R], /, *args: P.args, **kwargs: P.kwargs
    ) -> R:
        return self._client.ask(handler, *args, **kwargs)

    def path(self, written: str) -> str:
        whole = Path(os.path.normpath(self._here / written))
        for path in (whole, whole.resolve()):
            if path.is_relative_to(self._root):
                relative = os.path.relpath(path, self._base)
                return written if os.path.normpath(written) == relative else relative
        return written if written == "-" else str(whole)

    def check_prunable(self, written: str) -> None:
        if not self._known_root and self._here.is_relative_to((self._here / written).resolve()):
            raise RefusedError(
                f'--prune: "{written}" would stand for the whole workspace, as this is no git '
                "checkout. Name the folder here that stands for its root in SCHED_WORKSPACE."
            )

    def is_attended(self) -> bool:
        return True  # the server is a child of `sched up`

    def following(self, request_id: int, slots: int | None) -> "_Following":
        return _Following(self._client, request_id)


class _Following:
    """It only ever asks, and so never runs a job."""

    def __init__(self, client: Client, request_id: int) -> None:
        from scheduler.server.api import requests  # only some commands follow

        self._routes = requests
        self._client = client
        self._request_id = request_id
        self._last_event = request_id

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        pass

    def answer(self, on_events: OnEvents) -> Answer:
        while True:
            news = self._client.ask(self._routes.request_news, self._request_id, self._last_event)
            self._last_event = news.events[-1].id if news.events else self._last_event
            on_events(news.events)
            if news.answer:
                return news.answer
            time.sleep(0 if news.more else _FOLLOW_INTERVAL_S)

    def withdraw(self, on_events: OnEvents) -> None:
        self._client.ask(self._routes.withdraw, self._request_id)
        self.answer(on_events)


def marked_root(here: Path) -> Path | None:
    folders = (here, *here.parents)
    return next((f for f in folders if any((f / mark).exists() for mark in _ROOT_MARKS)), None)


def _address(environ: Mapping[str, str]) -> str:
    try:
        parts = urlsplit(address := read_origin(environ["SCHED_SERVER"]))
        _ = parts.port
    except (RefusedError, ValueError):
        # It is not quoted, since it may hold the token.
        raise RefusedError(
            "SCHED_SERVER: write it like https://sched.example.com, without a user or a path. "
            "The token belongs in SCHED_TOKEN."
        ) from None
    with at("SCHED_ALLOW_HTTP"):
        is_allowed = fields.switch(environ.get("SCHED_ALLOW_HTTP") or False)
    if parts.scheme == "http" and not (is_allowed or _is_loopback(parts.hostname or "")):
        raise RefusedError(
            f"SCHED_SERVER: over {address}, anyone on the way could read the token. Use https:// "
            "or an SSH tunnel, or on a network that you trust set SCHED_ALLOW_HTTP=true."
        )
    return address


def _is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
