"""`sched token` and `sched login`."""

import click

from scheduler.cli import context, options, output
from scheduler.core.errors import RefusedError
from scheduler.core.units import counted, printable
from scheduler.operations import credentials
from scheduler.operations.access import ROLES, Role
from scheduler.server.api import tokens

_ROLE = click.Choice(ROLES, case_sensitive=False)


@options.command("create", "sched token create deploy --role admin")
@click.argument("name")
@click.option(
    "--role",
    required=True,
    type=_ROLE,
    help="A reporter notifies. A viewer sees states and lineage. An operator does both, reads "
    "logs and steers runs. An admin also changes definitions.",
)
@options.as_json
def _create(name: str, role: Role, as_json: bool) -> None:
    """Print a new token. Only its hash is kept, so it is shown just this once."""
    token = context.ask(tokens.create_token, name, role).token
    if as_json:
        output.json({"token": token})
    else:
        output.say(token)


@options.command("list", "sched token list")
@options.as_json
def _list(as_json: bool) -> None:
    """List the tokens' names and roles."""
    found = context.ask(tokens.tokens)
    if as_json:
        output.json(found)
    else:
        rows = ((t.name, t.role, output.when(t.created_at), t.created_by) for t in found)
        output.table(("TOKEN", "ROLE", "CREATED", "BY"), rows, empty="No tokens yet.")


@options.command("revoke", "sched token revoke deploy", "sched token revoke --logins")
@click.argument("name", required=False)
@click.option("--logins", is_flag=True, help="Sign every browser out, and void unused links.")
@options.as_json
def _revoke(name: str | None, logins: bool, as_json: bool) -> None:
    """Revoke a token at once, and sign out the browsers that used it."""
    if logins == (name is not None):
        raise RefusedError("say what to revoke: give either the name of a token or --logins.")
    if name is None:
        count = context.ask(tokens.revoke_logins)
        done, said = {"logins": count}, f"Signed out {counted(count, 'browser')}."
    else:
        context.ask(tokens.revoke_token, name)
        done, said = {"tokens": 1}, f"Revoked {printable(name)}."
    if as_json:
        output.json(done)
    else:
        output.say(said)


token_command = click.Group("token", [_create, _list, _revoke], epilog=_create.epilog)


@options.command("login", "sched login", "sched login --role viewer")
@click.option("--role", type=_ROLE, default="admin", help="Of that browser. Default: admin.")
@options.as_json
def login_command(role: Role, as_json: bool) -> None:
    """It works once, within an hour. The browser stays signed in for 30 days."""
    link = credentials.login_link(context.workspace(), role)
    if as_json:
        output.json({"url": link})
    else:
        output.say(link)
