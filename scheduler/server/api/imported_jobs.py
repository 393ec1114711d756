"""Lineage from Spark plans and Tableau workbooks that are sent."""

from scheduler.operations.lineage import plans_and_workbooks
from scheduler.operations.workspace import Workspace
from scheduler.server.api.parameters import Text
from scheduler.server.routes import Routes
from scheduler.server.uploads import MAX_UPLOAD_BYTES, Files

routes = Routes()


@routes.post(
    "/import/spark-plan", plans_and_workbooks.import_spark_plans, max_body_bytes=MAX_UPLOAD_BYTES
)
def import_spark_plans(
    workspace: Workspace,
    files: Files,
    connection: Text | None = None,
    jdbc_connection: Text | None = None,
    name: Text | None = None,
    owner: Text | None = None,
) -> plans_and_workbooks.JobsReport:
    """Take lineage from the text of Spark's EXPLAIN EXTENDED or FORMATTED."""
    return plans_and_workbooks.import_spark_plans(
        workspace, files, connection, jdbc_connection, name, owner
    )


@routes.post(
    "/import/tableau", plans_and_workbooks.import_workbooks, max_body_bytes=MAX_UPLOAD_BYTES
)
def import_workbooks(
    workspace: Workspace,
    files: Files,
    connection: Text | None = None,
    owner: Text | None = None,
) -> plans_and_workbooks.JobsReport:
    """Take lineage from Tableau workbooks."""
    return plans_and_workbooks.import_workbooks(workspace, files, connection, owner)
