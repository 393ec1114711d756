"""Opening a database read-only, with the reader that suits it."""

import os
import warnings
from typing import Any

from sqlalchemy import Connection
from sqlalchemy.exc import SAWarning

from scheduler.catalog.data.sessions import database_of
from scheduler.catalog.data.source import Source
from scheduler.catalog.databases.postgres import Postgres
from scheduler.catalog.databases.reflected import MySQL, Reflected, SQLite
from scheduler.catalog.databases.shapes import Reader
from scheduler.catalog.databases.survey import Instructions, Survey, survey
from scheduler.datasets.connections import backend_of
from scheduler.datasets.databases.servers import visit

_READERS = {"postgresql": Postgres, "mysql": MySQL, "mariadb": MySQL, "sqlite": SQLite}


def read_database(source: Source, instructions: Instructions) -> Survey:
    """Never raises: a database that cannot be opened gives a survey with only that error."""
    assert source.connection
    url, found = source.connection.url or "", Survey()
    try:
        # SQLAlchemy would print a line for each column of a type that it does not know.
        with warnings.catch_warnings(action="ignore", category=SAWarning):
            if backend_of(url, os.environ) in ("sqlite", "duckdb"):
                with database_of(source) as file:
                    found = file.work(lambda opened: survey(_reader(opened), instructions))
            else:
                with visit(url, source.root) as connection:
                    found = survey(_reader(connection), instructions)
    except Exception as error:  # each driver has errors of its own
        found.errors.append(("", error))
    return found


def _reader(opened: Any) -> Reader:
    if isinstance(opened, Connection):
        return _READERS.get(opened.dialect.name, Reflected)(opened)
    from scheduler.catalog.databases.duck import DuckDB  # slow to import

    return DuckDB(opened)
