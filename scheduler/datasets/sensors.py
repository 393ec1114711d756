"""Which sensor sees the changes of a dataset that lives elsewhere, or else what is lacking."""

import os
from collections.abc import Mapping
from functools import partial
from importlib.util import find_spec

from scheduler.core.dataset_settings import DatasetSettings
from scheduler.core.definitions import Connection
from scheduler.core.errors import nearest
from scheduler.core.names import Name
from scheduler.datasets import tables
from scheduler.datasets.connections import backend_of, expanded, missing_extra, secrets_in
from scheduler.datasets.databases import database_files
from scheduler.datasets.databases.mysql_tables import read_mysql_table
from scheduler.datasets.databases.postgres_tables import read_postgres_table
from scheduler.datasets.databases.servers import read_query
from scheduler.datasets.guard import Guarded
from scheduler.datasets.readings import Reading, Sensor, SensorError
from scheduler.datasets.remote.stores import PACKAGES, scheme_of
from scheduler.datasets.remote.walk import read_remote_files
from scheduler.datasets.shell_probe import read_probe

_FILE_BACKENDS = ("sqlite", "duckdb")
_METADATA_READERS = {
    "postgresql": read_postgres_table,
    "mysql": read_mysql_table,
    "mariadb": read_mysql_table,
}


def sensor_for(
    name: Name, settings: DatasetSettings, connections: Mapping[str, Connection], root: str
) -> Sensor | None:
    """None where only a job's success or `sched notify` can tell of a change."""
    if settings.probe:
        return Guarded(partial(_probe, settings.probe, name, root, connections))
    sensor = _sensor(name, settings, connections, root)
    if sensor and (lack := _lacking_package(name, connections)):
        return Guarded(partial(_fail, lack))
    return sensor


def is_remote_files(name: Name) -> bool:
    return not name.is_local and scheme_of(name) in PACKAGES


def advice_for(
    name: Name, settings: DatasetSettings, connections: Mapping[str, Connection]
) -> str | None:
    """One line on why changes of this source cannot be seen, and what would help."""
    if name.is_local or settings.probe:
        return None
    unseen = f"Changes of {name.text} cannot be seen"
    if _sensor(name, settings, connections, "/"):
        lack = _lacking_package(name, connections)
        return lack and f"{unseen}: {lack}"
    called = tables.connection_name(name)
    if called is None:
        return f"{unseen}. Give it a --probe with `sched dataset set`, or call `sched notify`."
    if called not in connections:
        remedy = f"Add it with `sched connection add {called} URL`."
        hint = nearest(called, connections, remedy)
        return f'{unseen}: there is no connection "{called}". {hint}'
    if not connections[called].url:
        return (
            f'{unseen}: connection "{called}" has no URL. Give it one and use --probe-sql, '
            "or use --probe or `sched notify`."
        )
    return (
        f"{unseen}. Give it a --probe-sql or --probe with `sched dataset set`, "
        "or call `sched notify`."
    )


def _sensor(
    name: Name, settings: DatasetSettings, connections: Mapping[str, Connection], root: str
) -> Sensor | None:
    if is_remote_files(name):
        return Guarded(partial(read_remote_files, name, settings.done_file))
    connection = _connection_of(name, connections)
    if not (url := connection.url):
        return None
    if settings.probe_sql:
        return _query_sensor(name, settings.probe_sql, url, root)
    table = tables.table_of(name, connection.default_schema)
    return table and _table_sensor(table, url, root)


def _probe(command: str, name: Name, root: str, connections: Mapping[str, Connection]) -> Reading:
    urls = (connection.url or "" for connection in connections.values())
    passwords = [secret for url in urls for secret in secrets_in(url, os.environ)]
    return read_probe(command, name, root, passwords)


def _query_sensor(name: Name, sql: str, url: str, root: str) -> Sensor:
    key_columns = len(tables.partition_columns(name)) or int(tables.is_partitioned(name))
    if backend_of(url, os.environ) in _FILE_BACKENDS:
        file = database_files.DatabaseFile(url, root, tables.Query(sql, key_columns))
        return Guarded(file.read, url=url)
    return Guarded(partial(read_query, url, root, sql, key_columns), url=url)


def _table_sensor(table: tables.Table, url: str, root: str) -> Sensor | None:
    backend = backend_of(url, os.environ)
    if backend in _FILE_BACKENDS:
        file = database_files.DatabaseFile(url, root, table)
        return Guarded(file.read_if_changed, url=url, interval_s=database_files.POLL_INTERVAL_S)
    if not backend:
        return Guarded(partial(_fail_for_variable, url, root), url=url)
    if backend in _METADATA_READERS and not table.partition_columns:
        return Guarded(partial(_METADATA_READERS[backend], url, root, table), url=url)
    return None


def _connection_of(name: Name, connections: Mapping[str, Connection]) -> Connection:
    return connections.get(tables.connection_name(name) or "", Connection())


def _lacking_package(name: Name, connections: Mapping[str, Connection]) -> str | None:
    if is_remote_files(name):
        package = PACKAGES[scheme_of(name)]
        if package is None or find_spec(package):
            return None
        wanted = "'sched-workflows[s3]'" if package == "s3fs" else package
    else:
        if not (extra := missing_extra(_connection_of(name, connections).url or "", os.environ)):
            return None
        wanted = f"'sched-workflows[{extra}]'"
    return f"its driver is not installed. Run: pip install {wanted}"


def _fail_for_variable(url: str, root: str) -> Reading:
    expanded(url, os.environ, root)  # names the variable if it is unset
    raise SensorError("the connection's variable does not hold a database URL.")


def _fail(reason: str) -> Reading:
    raise SensorError(reason)
