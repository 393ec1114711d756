"""What a run printed, and the runs around it. An offset counts bytes of its whole output."""

from typing import Annotated
from urllib.parse import quote

from flask import Response
from msgspec import Meta

from scheduler.operations.reports import logs, relatives
from scheduler.operations.reports.logs import LogPage, Marks, Match
from scheduler.operations.reports.relatives import RunRelatives
from scheduler.operations.workspace import Workspace
from scheduler.server.api.parameters import Number
from scheduler.server.routes import Routes

routes = Routes()

Count = Annotated[int, Meta(ge=1, le=1000)]
Sought = Annotated[str, Meta(min_length=1, max_length=500)]


@routes.get("/runs/{run}/log", logs.page)
def log_page(
    workspace: Workspace,
    run: Number,
    offset: Number | None = None,
    before: Number | None = None,
    limit: Count = 500,
) -> LogPage:
    """A page of a run's log: the last lines, those from `offset` on, or those `before` a place.

    A page holds at most 128 KB, and a line over 4 KB may come in parts. To follow a log while it
    is `running`, give as `offset` the last page's `end`, or its last line's if that is unfinished.
    """
    return logs.page(workspace, run, offset, before, limit)


@routes.get("/runs/{run}/log/search", logs.search)
def log_search(
    workspace: Workspace,
    run: Number,
    q: Sought | None = None,
    offset: Number | None = None,
    backwards: bool = False,
) -> Match:
    """The next line of a log that has the text `q` in any letter case, or without `q` an error.

    It is the first that begins at `offset` or later, or `backwards` the last that begins before.
    A search stops after a quarter of a second, and `resume` is then the offset to go on from.
    """
    return logs.search(workspace, run, q, offset, backwards=backwards)


@routes.get("/runs/{run}/log/marks", logs.marks)
def log_marks(workspace: Workspace, run: Number, count: Count = 100) -> Marks:
    """A log in at most `count` marks by time, each with its most telling line."""
    return logs.marks(workspace, run, count)


@routes.get("/runs/{run}/log/download", logs.download, media_type="text/plain")
def log_download(workspace: Workspace, run: Number) -> Response:
    """A whole log as it stands, byte for byte, but for a line in the place of each gap."""
    name, content = logs.download(workspace, run)
    fallback = name if name.isascii() else f"run-{run}.log"
    disposition = f"attachment; filename=\"{fallback}\"; filename*=UTF-8''{quote(name)}"
    return Response(content, mimetype="text/plain", headers={"Content-Disposition": disposition})


@routes.get("/runs/{run}/relatives", relatives.relatives_of)
def run_relatives(workspace: Workspace, run: Number) -> RunRelatives:
    """The runs before and after a run, its last success and attempts, its causes and effects."""
    return relatives.relatives_of(workspace, run)
