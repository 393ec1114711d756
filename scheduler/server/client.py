"""Calling a route on a server elsewhere, as if its handler were called here."""

import time
from collections.abc import Callable, Mapping
from typing import Any, Concatenate, ParamSpec, TypeVar, cast
from urllib.parse import parse_qs, quote, urlencode, urlsplit

import msgspec

from scheduler import __version__
from scheduler.core.errors import LostTouchError, RefusedError
from scheduler.lineage.inputs import too_large
from scheduler.operations.workspace import Workspace
from scheduler.server.routes import FOLDER_HEADER, PREFIX, Page, Route, route_of
from scheduler.server.transport import Reply, Transport, UnavailableError
from scheduler.server.uploads import SEND_LESS

P = ParamSpec("P")
R = TypeVar("R")

#: How long a server that has answered this client once may then be away, as for a restart.
PATIENCE_S = 300.0
_RETRY_INTERVAL_S = 0.5


class Client:
    """`folder` is where paths are read from: relative to the workspace's root."""

    def __init__(
        self, transport: Transport, folder: str = ".", tell: Callable[[str], None] = lambda _: None
    ) -> None:
        self._transport = transport
        self._folder = folder
        self._tell = tell
        self._was_answered = False

    def ask(
        self, handler: Callable[Concatenate[Workspace, P], R], /, *args: P.args, **kwargs: P.kwargs
    ) -> R:
        route = route_of(handler)
        path, given = route.request_for(args, kwargs)
        if route.is_paged:
            return cast(R, self._pages(route, path, given))
        return cast(R, self._decoded(route, self._send(route, path, given)))

    def _pages(self, route: Route, path: str, given: dict[str, Any]) -> Page[Any]:
        """As many as the limit takes, which a handler here would give as one."""
        items: list[Any] = []
        default, most = route.page_sizes
        wanted = given.get("limit", default)
        while True:
            reply = self._send(route, path, given | {"limit": min(wanted - len(items), most)})
            items += self._decoded(route, reply)
            link = urlsplit(reply.headers.get("Link", "").partition(">")[0].lstrip("<"))
            given["cursor"] = next(map(int, parse_qs(link.query).get("cursor", ())), None)
            if given["cursor"] is None or len(items) >= wanted:
                return Page(items, given["cursor"])

    def _send(self, route: Route, path: str, given: Mapping[str, Any]) -> Reply:
        body = msgspec.json.encode(given) if route.has_body else None
        if body and len(body) > route.max_body_bytes:
            raise too_large("the request", route.max_body_bytes, SEND_LESS)
        query = "" if route.has_body or not given else f"?{urlencode(given, doseq=True)}"
        headers = {FOLDER_HEADER: quote(self._folder)}
        give_up_at = None
        while True:
            try:
                reply = self._transport.send(route.method, PREFIX + path + query, body, headers)
            except UnavailableError as error:
                if error.may_have_arrived and route.method != "GET":
                    raise LostTouchError(
                        f"{error.what}. It may have been done, so it is not sent again. "
                        "Look at `sched events` before you repeat it."
                    ) from None
                if not self._was_answered:
                    raise
                give_up_at = self._wait(error, give_up_at)
            else:
                self._was_answered = True
                return reply

    def _wait(self, error: UnavailableError, give_up_at: float | None) -> float:
        if give_up_at is None:
            give_up_at = time.monotonic() + PATIENCE_S
            self._tell(f"{error.what}. Trying again for {PATIENCE_S / 60:.0f} minutes.")
        elif time.monotonic() > give_up_at:
            raise LostTouchError(f"{error} What it had taken on stays stored.") from None
        time.sleep(_RETRY_INTERVAL_S)
        return give_up_at

    def _decoded(self, route: Route, reply: Reply) -> Any:
        try:
            return msgspec.json.decode(reply.body or b"null", type=route.answer_type)
        except msgspec.DecodeError as error:
            kind = RefusedError if route.method == "GET" else LostTouchError
            raise kind(
                f"{self._transport.address} answered what sched {__version__} cannot read: "
                f"{error}. Install the same release on both."
            ) from None
