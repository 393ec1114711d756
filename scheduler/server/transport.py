"""One request to a server, and what each way of failing means. It follows no redirect."""

import ssl
import urllib.request
from collections.abc import Mapping
from email.message import Message
from http import HTTPStatus
from http.client import HTTPConnection, HTTPException, HTTPResponse, HTTPSConnection
from typing import NamedTuple
from urllib.error import URLError
from urllib.parse import urlsplit

import msgspec

from scheduler import __version__
from scheduler.core.errors import ForbiddenError, LostTouchError, NotFoundError, RefusedError
from scheduler.core.units import format_size, printable
from scheduler.server.routes import MAX_BODY_BYTES, VERSION_HEADER
from scheduler.server.uploads import SEND_LESS

_CONNECT_S = 15.0
_LOOK_S = 120.0
#: A profile, a check or an import is answered only when it is done.
_ACT_S = 6 * 3600.0
_PHRASES = {status.value: status.phrase for status in HTTPStatus}


class Reply(NamedTuple):
    status: int
    headers: Message
    body: bytes


class UnavailableError(RefusedError):
    """There was no answer to the request, and later there may be."""

    def __init__(self, what: str, *, may_have_arrived: bool) -> None:
        super().__init__(f"{what}. Check SCHED_SERVER, and that `sched up` is running there.")
        self.what = what
        self.may_have_arrived = may_have_arrived


class _Refusal(msgspec.Struct):
    error: str


class Transport:
    """`address` is an origin. `authorities` is a PEM file to trust instead of the system's."""

    def __init__(self, address: str, token: str, authorities: str | None = None) -> None:
        self.address = address
        self._token = token
        self._opener = urllib.request.OpenerDirector()
        self._opener.add_handler(_Handler(address, authorities))
        if address.startswith("https:"):  # over plain HTTP, a proxy would see the token
            self._opener.add_handler(urllib.request.ProxyHandler())

    def send(self, method: str, path: str, body: bytes | None, headers: Mapping[str, str]) -> Reply:
        sent = {
            "Authorization": f"Bearer {self._token}",
            "Content-Type": "application/json",
            "User-Agent": f"sched/{__version__}",
            VERSION_HEADER: __version__,
            **headers,
        }
        request = urllib.request.Request(self.address + path, body, sent, method=method)
        try:
            with self._opener.open(request, timeout=_CONNECT_S) as response:
                reply = Reply(response.status, response.headers, response.read())
        except URLError as error:  # raised only until the last byte has been sent
            raise self._unsent(error.reason, len(body or b"")) from None
        except (OSError, HTTPException) as error:
            reason = "in time" if isinstance(error, TimeoutError) else "before the connection broke"
            what = f"{self.address} did not answer {reason}"
            raise UnavailableError(what, may_have_arrived=True) from None
        if VERSION_HEADER not in reply.headers:
            raise self._from_another(reply)
        if reply.status >= HTTPStatus.MULTIPLE_CHOICES:
            raise self._refusal(reply)
        return reply

    def _unsent(self, reason: BaseException | str, size_bytes: int) -> RefusedError:
        is_cut_off = isinstance(reason, BrokenPipeError | ConnectionResetError | ssl.SSLEOFError)
        if is_cut_off and size_bytes > MAX_BODY_BYTES:
            return RefusedError(
                f"{self.address} hung up on a body of {format_size(size_bytes)}. "
                f"A proxy's limit may be lower than that. {SEND_LESS}"
            )
        if isinstance(reason, ssl.SSLCertVerificationError):
            return RefusedError(
                f"the certificate of {self.address} is not trusted: "
                f"{reason.verify_message.rstrip('.')}. If your own authority signed it, "
                "name that authority's PEM file in SSL_CERT_FILE."
            )
        if isinstance(reason, ssl.SSLError) and not isinstance(reason, ssl.SSLEOFError):
            return RefusedError(
                f"{self.address} does not speak TLS as expected ({reason.reason}). `sched up` "
                "speaks plain HTTP, so check that SCHED_SERVER names the proxy in front of it."
            )
        words = getattr(reason, "strerror", None) or reason
        return UnavailableError(
            f"{self.address} cannot be reached: {words}", may_have_arrived=False
        )

    def _from_another(self, reply: Reply) -> RefusedError:
        """Its page is never shown, since it may quote the request's headers."""
        what = f"{self.address} answered {reply.status} {_PHRASES.get(reply.status, '')}".rstrip()
        if reply.status >= HTTPStatus.INTERNAL_SERVER_ERROR:
            return UnavailableError(f"a proxy at {what}", may_have_arrived=True)
        if reply.status == HTTPStatus.REQUEST_ENTITY_TOO_LARGE:
            return RefusedError(f"a proxy at {what}. Raise its limit for a body. {SEND_LESS}")
        if location := reply.headers.get("Location"):
            return RefusedError(
                f"{what}, and points to {self._shown(_origin_of(location) or 'another path')}. "
                "The token follows no redirect. Set SCHED_SERVER to the scheduler's own address, "
                "and have any proxy pass /api/ on without a login."
            )
        return RefusedError(
            f"{what}, but not as sched does. Check SCHED_SERVER, and any proxy in between."
        )

    def _refusal(self, reply: Reply) -> RefusedError:
        try:
            words = self._shown(msgspec.json.decode(reply.body, type=_Refusal).error)
        except msgspec.DecodeError:  # a proxy may put its own page in the place of any error
            return self._from_another(reply)
        match reply.status:
            case HTTPStatus.UNAUTHORIZED:
                return RefusedError(
                    f"{self.address} does not know the token in SCHED_TOKEN, or it was revoked. "
                    "Have one made there with `sched token create NAME --role ROLE`."
                )
            case HTTPStatus.FORBIDDEN:
                return ForbiddenError(f"{words} Set SCHED_TOKEN to a token with that role.")
            case HTTPStatus.NOT_FOUND:
                return NotFoundError(words)
            case HTTPStatus.INTERNAL_SERVER_ERROR:
                return LostTouchError(f"{self.address} failed at it. See what `sched up` printed.")
            case status if status >= HTTPStatus.INTERNAL_SERVER_ERROR:
                what = f"{self.address} could not serve it: {words.rstrip('.')}"
                return UnavailableError(what, may_have_arrived=True)
        return RefusedError(words)

    def _shown(self, text: str) -> str:
        return printable(text.replace(self._token, "***"))


def _origin_of(url: str) -> str:
    try:
        parts = urlsplit(url)
    except ValueError:
        return ""
    return parts.netloc and f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}"


class _Handler(urllib.request.AbstractHTTPHandler):
    """It waits longer for an answer than for a connection."""

    def __init__(self, address: str, authorities: str | None) -> None:
        super().__init__()
        self._tls = _trusting(authorities) if address.startswith("https:") else None

    def http_open(self, request: urllib.request.Request) -> HTTPResponse:
        wait_s = _LOOK_S if request.get_method() == "GET" else _ACT_S

        class Connection(HTTPSConnection if self._tls else HTTPConnection):  # type: ignore[misc]
            def connect(self) -> None:
                super().connect()
                self.sock.settimeout(wait_s)

        return self.do_open(Connection, request, **({"context": self._tls} if self._tls else {}))

    https_open = http_open
    http_request = https_request = urllib.request.AbstractHTTPHandler.do_request_


def _trusting(authorities: str | None) -> ssl.SSLContext:
    try:
        return ssl.create_default_context(cafile=authorities)
    except OSError as error:
        reason = "it holds no certificate" if isinstance(error, ssl.SSLError) else error.strerror
        raise RefusedError(
            f"{authorities}: {reason}. Name your authority's PEM file in SSL_CERT_FILE."
        ) from None
