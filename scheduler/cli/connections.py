"""`sched connection`."""

from typing import Any

import click

from scheduler.cli import context, options, output
from scheduler.cli.changes import present
from scheduler.core.definitions import Connection
from scheduler.server.api import define


@options.command(
    "add",
    "sched connection add warehouse 'postgresql://etl:${PGPASSWORD}@db.internal/dw'",
    "sched connection add lake duckdb:///lake.duckdb",
)
@click.argument("name")
@click.argument("url", required=False)
@options.fields(Connection)
@options.as_json
def _add(name: str, as_json: bool, **values: Any) -> None:
    """Add a connection, or replace it. URL is a SQLAlchemy URL, and may name ${VARIABLES}, which
    are read where the scheduler runs. Without one, the connection is only a name."""
    given = options.given(define.ConnectionFields, values)
    present(context.ask(define.add_connection, name, given), as_json)


@options.command("list", "sched connection list")
@options.as_json
def _list(as_json: bool) -> None:
    """List the connections, without their passwords."""
    found = context.ask(define.connections)
    if as_json:
        output.json(found)
    else:
        rows = ((each["name"], each.get("default_schema"), each.get("url")) for each in found)
        output.table(("CONNECTION", "SCHEMA", "URL"), rows, empty="No connections yet.")


connection_command = click.Group("connection", [_add, _list], epilog=_add.epilog)
