"""The stream of live updates."""

from flask import Response, current_app

from scheduler.operations import credentials
from scheduler.operations.reports import news
from scheduler.operations.workspace import Workspace
from scheduler.server import guard
from scheduler.server.feed import Feed, Places
from scheduler.server.routes import Routes

routes = Routes()

_EVENT_STREAM = "text/event-stream"


@routes.get("/events/stream", news.EventNews, media_type=_EVENT_STREAM)
def stream(workspace: Workspace) -> Response:
    """Server-sent events, from now on.

    `jobs` has `{jobs, whole, scheduler}`: first every job's summary, and then those that change.
    `events` has `{events, runs, skipped}`. `beat` has the server's time, every few seconds.
    """
    shared = current_app.extensions
    places = shared.setdefault("places", Places())
    feed: Feed = shared.setdefault(f"feed {workspace.caller.sees_all}", Feed(workspace, places))
    shown = guard.shown()
    messages, leave = feed.listen(
        workspace.caller, lambda: credentials.identify(workspace, *shown) is not None
    )
    response = Response(messages, mimetype=_EVENT_STREAM, headers={"X-Accel-Buffering": "no"})
    response.call_on_close(leave)
    return response
