"""Lineage from files that are sent: SQL and query histories."""

from collections.abc import Callable
from typing import Annotated, Literal

from msgspec import Meta

from scheduler.lineage.queries.rows import Format
from scheduler.lineage.queries.times import DateOrder
from scheduler.operations.lineage import query_logs
from scheduler.operations.sql import files as sql_files
from scheduler.operations.workspace import Workspace
from scheduler.server.api.parameters import Text
from scheduler.server.routes import Routes
from scheduler.server.uploads import MAX_UPLOAD_BYTES, Files

routes = Routes()


Headings = Annotated[
    dict[Literal["text", "user", "time", "session", "database", "schema", "status"], Text],
    Meta(description="The columns that are not under a usual name."),
]


@routes.post("/sql", sql_files.lineage_on)
def sql(
    workspace: Workspace, files: Files, dialect: Text | None = None, connection: Text | None = None
) -> list[sql_files.FileLineage]:
    """The tables and columns that texts of SQL read and write. Nothing is stored."""
    return sql_files.lineage_on(workspace, connection, files, dialect)


@routes.post("/import/queries", query_logs.import_queries, max_body_bytes=MAX_UPLOAD_BYTES)
def import_queries(
    workspace: Workspace,
    files: Files,
    connection: Text,
    dialect: Text | None = None,
    format_: Format | None = None,
    columns: Headings | None = None,
    timezone: Text = "UTC",
    dates: DateOrder | None = None,
    *,
    progress: Callable[[int, int], None] = lambda *_: None,
) -> query_logs.QueryReport:
    """Take lineage from SQL files, and from query histories in CSV or JSON Lines."""
    named = {str(field): heading for field, heading in (columns or {}).items()}
    how = query_logs.Reading(dialect, format_, named, timezone, dates)
    return query_logs.import_queries(workspace, files, connection, how, progress)
