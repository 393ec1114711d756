"""Connection URLs: checking them, filling in their variables, and keeping passwords unseen."""

import os
import re
from collections.abc import Callable, Mapping
from importlib.util import find_spec
from urllib.parse import quote, quote_plus, unquote, unquote_plus

from scheduler.core.errors import RefusedError
from scheduler.core.passwords import VARIABLE
from scheduler.datasets.readings import SensorError

# As SQLAlchemy splits a URL, except that a password with a stray @ in it is taken whole.
_URL = re.compile(
    r"(?P<scheme>[\w+${}]+)://"
    r"(?:(?P<user>[^:/]*)(?::(?P<password>[^@]*(?:@[^@?]*(?=@))*))?@)?"
    r"(?P<host>[^/?]*)(?:/(?P<database>[^?]*))?(?:\?(?P<query>.*))?",
    re.DOTALL,
)
_HOST = re.compile(r"(\[[^\]]*\]|[^:\s]*)(:\d*)?")
_SECRET_PARAMETER = re.compile(
    r"(?<=[?&;])[\w.-]*(?:pass(?:word|wd|phrase)?|pwd|token|secret|key|odbc_connect)=([^&]+)",
    re.IGNORECASE,
)
_ODBC_PASSWORD = re.compile(r"(?:pwd|password)=(?:\{((?:[^}]|\}\})*)\}|([^;]*))", re.IGNORECASE)
_FILE_URL = re.compile(
    r"(?P<head>(?i:sqlite|duckdb)(?:\+\w+)?:///(?:file:)?+)"
    r"(?!:memory:|md:)(?P<path>[^?]+)(?P<tail>.*)",
    re.DOTALL,
)

_MYSQL_DRIVERS = {"pymysql": "pymysql", "mysqldb": "MySQLdb"}
#: By backend, SQLAlchemy's name for each driver and its module. The first is that of our extra.
_DRIVERS = {
    "postgresql": {"psycopg": "psycopg", "psycopg2": "psycopg2"},
    "mysql": _MYSQL_DRIVERS,
    "mariadb": _MYSQL_DRIVERS,
}
_EXTRAS = {"postgresql": "postgres", "mysql": "mysql", "mariadb": "mysql"}


def check_url(url: str) -> None:
    """Refuse what cannot be a connection's URL. It is never quoted: it may hold a password."""
    if VARIABLE.fullmatch(url):
        return
    parts = _URL.fullmatch(url)
    if parts is None or not url.isprintable():
        raise RefusedError(
            "that is not a database URL. Write it like "
            "postgresql://user:${PASSWORD}@host/database or sqlite:///FILE."
        )
    if "${" in VARIABLE.sub("", url):
        raise RefusedError("the URL has a ${ that names no variable. Write it like ${PASSWORD}.")
    if "@" in (parts["password"] or ""):
        raise RefusedError("the URL's password has an @ in it. Write %40, or use a ${VARIABLE}.")
    if not _HOST.fullmatch(VARIABLE.sub("0", parts["host"])):
        raise RefusedError("the URL's host or port is malformed. Write it like @host:5432/name.")
    if backend_of(url) in ("sqlite", "duckdb") and parts["host"]:
        raise RefusedError(
            f"a file's URL has three slashes. Write {backend_of(url)}:///FILE, "
            "or four before an absolute path."
        )


def expanded(url: str, environ: Mapping[str, str], root: str) -> str:
    """The URL to connect to, from any folder."""
    if unset := [name for name in VARIABLE.findall(url) if name not in environ]:
        raise SensorError(
            f"the connection's URL names ${{{unset[0]}}}, which is not set. "
            "Export it where the scheduler starts."
        )
    url = _filled(url, environ)
    if file := _FILE_URL.fullmatch(url):
        return file["head"].lower() + os.path.join(_escaped_path(root), file["path"]) + file["tail"]
    scheme, separator, rest = url.partition("://")
    backend = backend_of(url)
    if "+" not in scheme and (driver := _installed_driver(backend)):
        return f"{backend}+{driver}{separator}{rest}"
    return url


def masked(url: str, connection_name: str) -> str:
    """The URL with a variable in place of each literal password."""
    stem = re.sub(r"[^A-Z0-9]+", "_", connection_name.upper()).strip("_")
    variable = f"{stem}_PASSWORD" if stem[:1].isalpha() else f"DB_{stem}_PASSWORD"
    for start, end in reversed(_secret_spans(url)):
        if VARIABLE.sub("", url[start:end]):
            url = f"{url[:start]}${{{variable.replace('__', '_')}}}{url[end:]}"
    return url


def secrets_in(url: str, environ: Mapping[str, str]) -> list[str]:
    """Each spelling of the URL's passwords, longest first."""
    url = _filled(url, environ)
    spellings = set()
    for start, end in _secret_spans(url):
        if VARIABLE.fullmatch(written := url[start:end]):
            continue  # it is not set, and a message has to be able to say so
        plain = unquote_plus(written) if url[start - 1] == "=" else unquote(written)
        inner = [braced or bare for braced, bare in _ODBC_PASSWORD.findall(plain)]
        for secret in (plain, *inner):
            spellings |= {written, secret, _quoted(secret), quote_plus(os.fsencode(secret))}
    return sorted(filter(None, spellings), key=lambda secret: (-len(secret), secret))


def relocated(url: str, to_stored: Callable[[str], str]) -> str:
    """Convert the path of a SQLite or DuckDB file. Other URLs stay as they are."""
    file = _FILE_URL.fullmatch(url)
    if file is None or VARIABLE.match(file["path"]):  # the variable may hold an absolute path
        return url
    return file["head"] + _escaped_path(to_stored(unquote(file["path"]))) + file["tail"]


def backend_of(url: str, environ: Mapping[str, str] | None = None) -> str:
    """The kind of database, without its driver, or "" where an unset variable hides it."""
    scheme = re.match(r"(\w+)(?:\+\w+)?://", _filled(url, environ or {}))
    backend = scheme[1].lower() if scheme else ""
    return "postgresql" if backend == "postgres" else backend


def file_of(url: str) -> str | None:
    """The path in a SQLite or DuckDB file's URL."""
    file = _FILE_URL.fullmatch(url)
    return unquote(file["path"]) if file else None


def missing_extra(url: str, environ: Mapping[str, str] | None = None) -> str | None:
    """The extra to install, if the URL names no driver and its kind of database has none yet."""
    url = _filled(url, environ or {})
    if "+" in url.partition("://")[0] or _installed_driver(backend := backend_of(url)):
        return None
    return _EXTRAS.get(backend)


def _installed_driver(backend: str) -> str | None:
    drivers = _DRIVERS.get(backend, {})
    return next((driver for driver, module in drivers.items() if find_spec(module)), None)


def _filled(url: str, environ: Mapping[str, str]) -> str:
    """Fill in the variables that are set, escaped as their place in the URL needs."""
    parts, file = _URL.fullmatch(url), _FILE_URL.fullmatch(url)
    credentials = [*_secret_spans(url), parts.span("user")] if parts else []

    def value(variable: re.Match[str]) -> str:
        if (text := environ.get(variable[1])) is None:
            return variable[0]
        if any(start <= variable.start() < end for start, end in credentials):
            return _quoted(text)
        return _escaped_path(text) if file and variable.start() < file.end("path") else text

    return VARIABLE.sub(value, url)


def host_of(url: str) -> tuple[str, str]:
    """With the port. Either may be empty."""
    host = _HOST.fullmatch(parts["host"]) if (parts := _URL.fullmatch(url)) else None
    return (host[1], (host[2] or "").removeprefix(":")) if host else ("", "")


def database_of(url: str) -> str:
    """The name that qualifies its tables, or nothing. That of a file is its stem."""
    database = (parts["database"] or "") if (parts := _URL.fullmatch(url)) else ""
    if _FILE_URL.fullmatch(url):
        return os.path.splitext(os.path.basename(database))[0]
    return database.partition("/")[0]


def _secret_spans(url: str) -> list[tuple[int, int]]:
    parts = _URL.fullmatch(url)
    spans = [parts.span("password")] if parts and parts["password"] else []
    after = spans[0][1] if spans else 0
    return spans + [match.span(1) for match in _SECRET_PARAMETER.finditer(url, after)]


def _quoted(text: str) -> str:
    return quote(os.fsencode(text), safe="")


def _escaped_path(path: str) -> str:
    """Escape no more than SQLAlchemy needs, so that scripts can still cut the path out."""
    return path.replace("%", "%25").replace("?", "%3F")
