"""Checking `schema_from`, which may be set before its message is imported."""

from collections.abc import Mapping

from scheduler.core.dataset_settings import DatasetSettings
from scheduler.core.errors import RefusedError, nearest
from scheduler.core.protobuf import SCHEME, is_message
from scheduler.operations.workspace import Workspace
from scheduler.store.messages import schema_versions

#: Finding the nearest of many names is slow.
_MOST_SUGGESTIONS = 20


def check_link(name: str, message: str) -> None:
    if not is_message(message):
        meant = SCHEME + message.rpartition("://")[2].strip("./")
        example = meant if is_message(meant) else f"{SCHEME}package.Message"
        raise RefusedError(f'"{message}" does not name a message. Write it like {example}.')
    if name.startswith(SCHEME):
        raise RefusedError("a message has its own schema. Set this on the table that holds it.")


def unmet_links(workspace: Workspace, datasets: Mapping[str, DatasetSettings]) -> dict[str, str]:
    """A sentence for each of these datasets whose message is not imported."""
    wanted = {name: each.schema_from for name, each in datasets.items() if each.schema_from}
    known: set[str] = set()
    if wanted and workspace.state_dir.is_dir():
        with workspace.store.read() as connection:
            known = set(schema_versions(connection))
    notes: dict[str, str] = {}
    for name, message in wanted.items():
        if message not in known:
            remedy = _remedy(message, known if len(notes) < _MOST_SUGGESTIONS else set())
            notes[name] = f"{name} takes its schema from {message}, which is not imported. {remedy}"
    return notes


def why_without_fields(workspace: Workspace, message: str) -> str:
    with workspace.store.read() as connection:
        known = set(schema_versions(connection))
    if message in known:
        return f"{message} is an empty message."
    return f"{message} is not imported. {_remedy(message, known)}"


def _remedy(message: str, known: set[str]) -> str:
    """The last part is compared first, since a package is often left out or shared by all."""
    otherwise = "Import it with `sched import proto`."
    last = message.removeprefix(SCHEME).rpartition(".")[2].casefold()
    namesakes = [name for name in known if name.casefold().endswith((f".{last}", f"/{last}"))]
    return nearest(message, sorted(namesakes), "") or nearest(message, sorted(known), otherwise)
