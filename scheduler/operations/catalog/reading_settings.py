"""Refusing settings for profiles and data files that could have no effect."""

from collections.abc import Mapping

from scheduler.catalog.data.source import obstacle
from scheduler.core.definitions import Connection, DatasetSettings
from scheduler.core.errors import RefusedError

_FOR_FILES = (
    "format",
    "encoding",
    "delimiter",
    "header_line",
    "decimal",
    "date_order",
    "null_text",
)


def check_reading(
    name: str, settings: DatasetSettings, connections: Mapping[str, Connection]
) -> None:
    given = [key for key in _FOR_FILES if getattr(settings, key) not in (None, ())]
    if given and name.startswith("db://"):
        raise RefusedError(f"{given[0]} says how files are read, and this is a table. Drop it.")
    if settings.profile_cron and (reason := obstacle(name, connections, settings)):
        raise RefusedError(f"it cannot be profiled: {reason}")
