"""The dashboard's session."""

from datetime import datetime

from flask import Response, request
from msgspec import Struct

from scheduler import __version__
from scheduler.operations import credentials
from scheduler.operations.access import Role
from scheduler.operations.workspace import Workspace
from scheduler.server import guard
from scheduler.server.api.parameters import Text
from scheduler.server.routes import Routes

routes = Routes()


class Session(Struct, frozen=True):
    name: str
    role: Role
    workspace: str
    version: str
    now: datetime


@routes.get("/session", None)
def session(workspace: Workspace) -> Session | None:
    """Whom the token or the cookie stands for, or null."""
    if not (caller := credentials.identify(workspace, *guard.shown())):
        return None
    now = datetime.now().astimezone()
    return Session(caller.name, caller.role, workspace.root.name, __version__, now)


@routes.post("/session", None, status=204)
def sign_in(workspace: Workspace, token: Text) -> Response:
    """Exchange a token for the dashboard's cookie."""
    if request.origin:
        guard.check_origin()
    if not (secret := credentials.open_session(workspace, token.strip(), "token")):
        raise guard.unknown("the token is unknown or revoked")
    return guard.with_session(Response(status=204), secret)


@routes.add("DELETE", "/session", None, status=204)
def sign_out(workspace: Workspace) -> Response:
    """End the cookie's session."""
    secret, kind = guard.shown()
    if secret and kind == "session":
        guard.check_origin()
        credentials.close_session(workspace, secret)
    return guard.with_session(Response(status=204), "")
