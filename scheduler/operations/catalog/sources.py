"""From a name that a user typed to data that can be opened."""

from collections.abc import Sequence

from scheduler.catalog.data.source import Source, source_among
from scheduler.core import names
from scheduler.core.errors import NotFoundError, RefusedError
from scheduler.core.partitions import family_of, template_of
from scheduler.datasets.aliases import Spellings
from scheduler.datasets.files import stat_or_none
from scheduler.lineage.shapes import Node
from scheduler.operations.catalog.lookup import dataset_named
from scheduler.operations.lineage import imported
from scheduler.operations.naming import plain_dataset_name
from scheduler.operations.paths import Folder
from scheduler.operations.workspace import Workspace


def find_source(
    workspace: Workspace, written: str, partitions: Sequence[str] = ()
) -> tuple[str, Source]:
    """The name to keep results under, and the data. Only an admin may name what nobody declared."""
    name, partition = find_name(workspace, written)
    if not is_known(workspace, name) and not workspace.caller.has("admin"):
        raise NotFoundError(f'there is no dataset "{name}". Only an admin can read others.')
    if partition and partitions:
        raise RefusedError(f'"{written}" is one partition already. Drop --partition.')
    chosen = [partition] if partition else partitions
    return name, source_among(name, workspace.definitions(), str(workspace.root), chosen)


def find_name(workspace: Workspace, written: str) -> tuple[str, str]:
    """A dataset, declared or not. The name of one partition gives its family, and itself."""
    written, root = plain_dataset_name(written), str(workspace.root)
    definitions, graph = workspace.definitions_and_graph()
    text = family_of(Folder(str(workspace.here), root).dataset(written, graph.names))
    if names.is_uri(text):
        text = Spellings(graph.names, definitions.connections).of(text)
    parsed = names.parse(text, root)
    is_on_disk = workspace.caller.has("admin") and parsed.is_local and _exists(parsed)
    if text not in graph.names and not is_on_disk:
        try:
            text = dataset_named(workspace, written)
        except NotFoundError:
            if parsed.is_local:
                raise
    if text not in graph.names:
        for family, keys in graph.touched(names.parse(text, root)):
            template = template_of(family)
            if template and template.is_complete(keys) and template.fill(keys) == text:
                return family, keys.text
    return text, ""


def is_known(workspace: Workspace, name: str) -> bool:
    """Whether it is declared, or a table that was imported."""
    if name in workspace.graph().names:
        return True
    return name.startswith("db://") and Node("dataset", name) in imported.surroundings(workspace)


def _exists(name: names.Name) -> bool:
    try:
        return stat_or_none(name.base_path) is not None
    except OSError:
        return False
