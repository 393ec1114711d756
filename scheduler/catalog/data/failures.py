"""Putting what a driver raised into one line, without passwords."""

import os
import re

from scheduler.catalog.data.source import DataError, Source
from scheduler.datasets.connections import secrets_in
from scheduler.datasets.guard import one_line, secrets_among, without
from scheduler.datasets.readings import SensorError

#: From here on, a driver's message repeats the statement or gives advice on its own options.
_TAIL = re.compile(r"\n+(LINE \d+:|Possible (fixes|Solution)|Try |\[SQL:).*", re.DOTALL)


def failure(source: Source, error: Exception) -> DataError:
    """Any of a database's messages may quote a value, so viewers get none of them."""
    if isinstance(error, DataError):
        return error
    # SQLAlchemy wraps the driver's error in the statement and a link to its own manual.
    cause = getattr(error, "orig", None) or error
    url = (source.connection and source.connection.url) or ""
    secrets = [*secrets_in(url, os.environ), *secrets_among(os.environ)]
    words = one_line(without(secrets, _TAIL.sub("", str(cause)) or type(cause).__name__))
    message = f"cannot read {source.name}: {words}"
    is_harmless = isinstance(error, OSError | SensorError)
    return DataError(
        message, None if is_harmless else f"cannot read {source.name}: a query failed."
    )
