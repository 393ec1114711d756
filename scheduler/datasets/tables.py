"""What a `db://` name says about its table."""

import re
from typing import NamedTuple

from scheduler.core.names import ANY_DEPTH, Name
from scheduler.datasets.readings import SensorError

_COLUMN = re.compile(r"/([^/={}*]+)=")


class Table(NamedTuple):
    #: None: wherever the database looks by default.
    schema: str | None
    name: str
    #: The columns whose values name a partition. Empty for a table taken as a whole.
    partition_columns: tuple[str, ...] = ()
    #: Columns that the name holds to one value, as `region=eu` does.
    fixed: tuple[tuple[str, str], ...] = ()

    def __str__(self) -> str:
        return f"{self.schema}.{self.name}" if self.schema else self.name


class Query(NamedTuple):
    """What `--probe-sql` asks in place of looking at the table."""

    sql: str
    #: How many leading columns name the partition.
    key_columns: int


def connection_name(name: Name) -> str | None:
    return name.base[0].removeprefix("db://") if name.base[0].startswith("db://") else None


def is_partitioned(name: Name) -> bool:
    return any(segment is not ANY_DEPTH for segment in name.pattern)


def partition_columns(name: Name) -> tuple[str, ...]:
    below_connection = name.text.removeprefix(f"{name.base[0]}/")
    return tuple(_COLUMN.findall(below_connection)) if is_partitioned(name) else ()


def table_of(name: Name, default_schema: str | None) -> Table | None:
    """None unless the name gives one table, and the columns of any partitions."""
    columns = partition_columns(name)
    if len(name.base) < 2 or (is_partitioned(name) and not columns):
        return None
    *qualifiers, table = name.base[1].split(".")
    plain = [part for part in (*name.base[2:], *name.pattern) if isinstance(part, str)]
    pairs = [part.partition("=") for part in plain]
    fixed = tuple((column, value) for column, equals, value in pairs if equals)
    return Table(qualifiers[-1] if qualifiers else default_schema, table, columns, fixed)


def needs_probe(table: Table, reason: str) -> SensorError:
    return SensorError(
        f"the database's metadata cannot show changes of {table}: {reason}. "
        "Give it a query that does, with --probe-sql."
    )


def quoted(*identifiers: str | None) -> str:
    """A dotted name in standard SQL."""
    return ".".join('"' + part.replace('"', '""') + '"' for part in identifiers if part)
