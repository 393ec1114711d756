"""Lineage from files that are sent: SQL, query histories, plans, workbooks and .proto files."""

from typing import Annotated, Literal

from msgspec import Meta

from scheduler.lineage.inputs import Input
from scheduler.lineage.queries.rows import Format
from scheduler.lineage.queries.times import DateOrder
from scheduler.operations import imported_jobs, query_logs, sql_files
from scheduler.operations.catalog.protobuf import importing
from scheduler.operations.workspace import Workspace
from scheduler.server.api.parameters import Text
from scheduler.server.routes import Routes

routes = Routes()

_MAX_BODY_BYTES = 2**25

Files = Annotated[dict[Text, str], Meta(min_length=1, description="Each file's text, by its name.")]
Headings = Annotated[
    dict[Literal["text", "user", "time", "session", "database", "schema", "status"], Text],
    Meta(description="The columns that are not under a usual name."),
]


@routes.post("/sql", sql_files.lineage_in)
def sql(
    workspace: Workspace, files: Files, dialect: Text | None = None, connection: Text | None = None
) -> list[sql_files.FileLineage]:
    """The tables and columns that texts of SQL read and write. Nothing is stored."""
    if connection:
        return sql_files.lineage_on(workspace, connection, _inputs(files), dialect)
    return sql_files.lineage_in(_inputs(files), dialect)


@routes.post("/import/queries", query_logs.import_queries, max_body_bytes=_MAX_BODY_BYTES)
def import_queries(
    workspace: Workspace,
    files: Files,
    connection: Text,
    dialect: Text | None = None,
    format_: Format | None = None,
    columns: Headings | None = None,
    timezone: Text = "UTC",
    dates: DateOrder | None = None,
) -> query_logs.QueryReport:
    """Take lineage from SQL files, and from query histories in CSV or JSON Lines."""
    named = {str(field): heading for field, heading in (columns or {}).items()}
    how = query_logs.Reading(dialect, format_, named, timezone, dates)
    return query_logs.import_queries(workspace, _inputs(files), connection, how)


@routes.post("/import/spark-plan", imported_jobs.import_spark_plans, max_body_bytes=_MAX_BODY_BYTES)
def import_spark_plans(
    workspace: Workspace,
    files: Files,
    connection: Text | None = None,
    jdbc_connection: Text | None = None,
    name: Text | None = None,
    owner: Text | None = None,
) -> imported_jobs.JobsReport:
    """Take lineage from the text of Spark's EXPLAIN EXTENDED or FORMATTED."""
    sources = _inputs(files)
    return imported_jobs.import_spark_plans(
        workspace, sources, connection, jdbc_connection, name, owner
    )


@routes.post("/import/tableau", imported_jobs.import_workbooks, max_body_bytes=_MAX_BODY_BYTES)
def import_workbooks(
    workspace: Workspace,
    files: Annotated[
        dict[Text, bytes], Meta(min_length=1, description="Each workbook in base64, by its name.")
    ],
    connection: Text | None = None,
    owner: Text | None = None,
) -> imported_jobs.JobsReport:
    """Take lineage from Tableau workbooks."""
    sources = [Input.of(name, content) for name, content in files.items()]
    return imported_jobs.import_workbooks(workspace, sources, connection, owner)


@routes.post("/import/proto", importing.import_proto, max_body_bytes=_MAX_BODY_BYTES)
def import_proto(workspace: Workspace, files: Files) -> importing.ProtoReport:
    """Make a dataset of each Protobuf message. Send the files that are imported too."""
    return importing.import_proto(workspace, _inputs(files))


def _inputs(files: dict[str, str]) -> list[Input]:
    return [Input.of(name, text.encode()) for name, text in files.items()]
