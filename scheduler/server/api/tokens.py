"""Tokens."""

from msgspec import Struct

from scheduler.operations import credentials
from scheduler.operations.access import Role
from scheduler.operations.credentials import TokenListing
from scheduler.operations.workspace import Workspace
from scheduler.server.api.parameters import Text
from scheduler.server.routes import Routes

routes = Routes()


class NewToken(Struct, frozen=True):
    token: str


@routes.get("/tokens", credentials.tokens)
def tokens(workspace: Workspace) -> list[TokenListing]:
    """The tokens' names and roles."""
    return credentials.tokens(workspace)


@routes.post("/tokens", credentials.create_token, status=201)
def create_token(workspace: Workspace, name: Text, role: Role) -> NewToken:
    """Make a token. It is shown only this once."""
    return NewToken(credentials.create_token(workspace, name, role))


@routes.add("DELETE", "/tokens", credentials.revoke_token, status=204)
def revoke_token(workspace: Workspace, name: Text) -> None:
    """Revoke a token, and end the sessions that were opened with it."""
    credentials.revoke_token(workspace, name)


@routes.add("DELETE", "/logins", credentials.revoke_logins)
def revoke_logins(workspace: Workspace) -> int:
    """Sign every browser out, and void unused links. The answer is how many were signed in."""
    return credentials.revoke_logins(workspace)
