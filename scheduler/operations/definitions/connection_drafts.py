"""Reading a connection, and saying what has changed in it without showing a password."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from msgspec.structs import replace

from scheduler.core import fields
from scheduler.core.definitions import Connection
from scheduler.core.dialects import dialect_named
from scheduler.core.errors import RefusedError, at, nearest
from scheduler.core.names import is_uri, parse
from scheduler.core.passwords import without_passwords
from scheduler.datasets import connections as urls
from scheduler.datasets.aliases import Spellings
from scheduler.operations.definitions.drafts import (
    Change,
    Difference,
    Plan,
    Written,
    differences,
    read_fields,
)
from scheduler.operations.paths import Folder

_USUAL_BACKENDS = ("postgresql", "mysql", "mariadb", "sqlite", "duckdb", "mssql", "oracle")


def read_connection(written: Written, result: Plan) -> Change:
    name, new = written.name, Connection(**read_fields(written, Spellings((), {}), Connection))
    old = result.before.connections.get(name)
    with at(written.place(None)):
        _check_name(name)
        new = replace(new, aliases=tuple(_alias(written, alias) for alias in new.aliases))
        if new.dialect is not None:
            new = replace(new, dialect=dialect_named(new.dialect))
        if new.url:
            urls.check_url(new.url)
            url = urls.relocated(new.url, written.folder.path)
            # An export has a variable in the password's place, and applying it changes nothing.
            is_export = old and old.url and url == urls.masked(old.url, name)
            new = replace(new, url=old.url if old and is_export else url)
    result.after.connections[name] = new
    if old == new:
        return Change("connection", name, "unchanged")
    notes = list(_notes(name, new.url)) if new.url else []
    if old is None:
        return Change("connection", name, "added", notes=notes)
    return Change("connection", name, "changed", _differences(name, old, new), notes)


def check_aliases(drafted: Sequence[Written], connections: Mapping[str, Connection]) -> None:
    for written in drafted:
        for other, connection in connections.items():
            shared = set(connections[written.name].aliases) & set(connection.aliases)
            if shared and other != written.name:
                raise RefusedError(
                    f'{written.place("aliases")}: {min(shared)} stands for connection "{other}" '
                    "as well. Keep it on one of the two."
                )


def spelled_connection(name: str, connection: Connection, folder: Folder) -> dict[str, Any]:
    """With a variable in the place of its password."""
    url = connection.url and urls.relocated(urls.masked(connection.url, name), folder.spell_path)
    return fields.spelled(replace(connection, url=url))


def _check_name(name: str) -> None:
    if "://" in name:
        raise RefusedError("that is a URL. Put a name before it, such as warehouse.")
    if not re.fullmatch(r"[\w.-]+", name):
        raise RefusedError("its name has to be letters, digits, dots, dashes or underscores.")


def _alias(written: Written, alias: str) -> str:
    # Not quoted: what is not understood may hold a password anywhere.
    if not is_uri(alias):
        raise RefusedError("an alias has to be a URI. Write it like hive://metastore.")
    if without_passwords(alias) != alias:
        raise RefusedError("an alias holds a password, which everyone would see. Leave it out.")
    text = written.folder.dataset(alias)
    if not is_uri(text) or parse(text.rstrip("/"), "/").pattern:
        raise RefusedError("an alias has to be a plain address. Write it like hive://metastore.")
    return text.rstrip("/")


def _differences(name: str, old: Connection, new: Connection) -> list[Difference]:
    before, after = (replace(c, url=c.url and urls.masked(c.url, name)) for c in (old, new))
    is_hidden = old.url != new.url and before.url == after.url
    return differences(before, after) + [Difference("password", "***", "***")] * is_hidden


def _notes(name: str, url: str) -> Iterator[str]:
    backend = urls.backend_of(url)
    if backend not in _USUAL_BACKENDS and (guess := nearest(backend, _USUAL_BACKENDS, "")):
        yield f'Its URL begins with "{backend}". {guess}'
    if urls.masked(url, name) != url:
        yield "Its password is stored in .sched/. To keep it out, name a ${VARIABLE} in its place."
