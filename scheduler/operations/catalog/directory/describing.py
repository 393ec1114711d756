"""What operators may write about things. None of it executes or connects."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal

from scheduler.core.directory import DirectoryKind
from scheduler.core.errors import RefusedError
from scheduler.core.names import is_uri
from scheduler.operations.access import needs
from scheduler.operations.catalog.directory.kinds import term_called
from scheduler.operations.catalog.lookup import in_lineage
from scheduler.operations.definitions import defining
from scheduler.operations.definitions.drafts import Change, Draft
from scheduler.operations.naming import find_declared
from scheduler.operations.workspace import Workspace

Described = Literal["job", "dataset", DirectoryKind]


@needs("operator")
def describe(
    workspace: Workspace, kind: Described, name: str, text: str, column: str | None = None
) -> list[Change]:
    if column and kind != "dataset":
        raise RefusedError("only a dataset has columns. Name one, or drop the column.")
    values = {"columns": {column: text}} if column else {"description": text}
    if kind != "job" and kind != "dataset":
        return defining.set_item(workspace, kind, name, values, amends=True)
    name = _known_dataset(workspace, name) if kind == "dataset" else name
    written = [defining.from_flags(workspace, kind, name, values, amends=True)]
    draft = Draft(jobs=written) if kind == "job" else Draft(datasets=written)
    return defining.submit(workspace, draft)


@needs("operator")
def set_term(workspace: Workspace, name: str, values: Mapping[str, Any]) -> list[Change]:
    return defining.set_item(workspace, "term", name, values, amends=True)


@needs("operator")
def remove_terms(workspace: Workspace, names: Sequence[str]) -> list[Change]:
    glossary = workspace.definitions().glossary
    return defining.remove_items(workspace, "term", [term_called(n, glossary) for n in names])


def _known_dataset(workspace: Workspace, written: str) -> str:
    found = in_lineage(workspace, written)
    if not found or not found.imported:
        return find_declared(workspace, workspace.graph(), found.name if found else written)
    # Describing declares it, and a declared file is read. Any reporter can make one's name known.
    if not is_uri(found.name) and not workspace.caller.has("admin"):
        raise RefusedError(
            f"{found.name} is a file that no definition names. "
            "An admin has to add it first, with `sched dataset set`."
        )
    return found.name
