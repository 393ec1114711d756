"""A dataset's schema and its versions as users see them, with whom a breaking change hurts."""

from collections.abc import Sequence
from datetime import datetime
from itertools import zip_longest

from msgspec import Struct
from msgspec.structs import replace

from scheduler.catalog.data.source import obstacle
from scheduler.catalog.schemas.changes import Change
from scheduler.catalog.schemas.sources import changes_between, is_first_hand
from scheduler.core.errors import NotFoundError, RefusedError
from scheduler.core.findings import SchemaSource
from scheduler.core.names import is_uri
from scheduler.core.protobuf import SCHEME, with_message
from scheduler.core.reasons import command
from scheduler.datasets.aliases import Spellings
from scheduler.lineage.shapes import Impact, Node
from scheduler.operations.access import needs
from scheduler.operations.catalog import sources
from scheduler.operations.catalog.lookup import in_lineage
from scheduler.operations.catalog.protobuf.links import why_without_fields
from scheduler.operations.catalog.schemas import readings, registry
from scheduler.operations.lineage import imported
from scheduler.operations.naming import find_declared
from scheduler.operations.pruning import horizon
from scheduler.operations.workspace import Workspace
from scheduler.store import schemas
from scheduler.store.history import moment
from scheduler.store.schemas import Schema


class Field(Struct, frozen=True):
    """Unlike a stored one, it always has all its keys."""

    path: str
    type: str
    description: str


class SchemaListing(Struct, frozen=True):
    version: int
    at: datetime
    source: SchemaSource
    #: How many fields it has, with the nested ones.
    size: int
    breaking: bool
    #: Since the version before.
    changes: list[Change]


class SchemaDetails(Struct, frozen=True, omit_defaults=True):
    dataset: str
    version: int
    at: datetime
    source: SchemaSource
    breaking: bool
    fields: list[Field]
    #: Why the data could not be read the last time, so that it may have other columns by now.
    error: str | None = None
    #: These two are for a diff. `impact` is of the breaking changes, by the present lineage.
    changes: list[Change] | None = None
    impact: Impact | None = None


class Versions(Struct, frozen=True):
    dataset: str
    error: str | None
    #: Newest first.
    versions: list[SchemaListing]


@needs("viewer")
def schema(
    workspace: Workspace, written: str, version: int | None = None, *, diff: bool = False
) -> SchemaDetails:
    """From the store alone."""
    name = _name(workspace, written)
    error = _error(workspace, name)
    message = registry.message_of(workspace, name)
    if not (latest := registry.latest_of(workspace, name) or message):
        raise NotFoundError(error or _why_none(workspace, name))
    if version is not None and not 1 <= version <= latest.version:
        raise NotFoundError(
            f"the schema of {name} has no version {version}. Its latest is {latest.version}."
        )
    with workspace.store.read() as connection:
        kept = schemas.history(connection, latest.dataset, version, 2)
    if not kept or (diff and _has_lost_its_past(kept)):
        lost = kept[0].version - 1 if kept else version
        note = horizon.note_on_history(workspace)
        raise NotFoundError(
            f"version {lost} of the schema of {name} is no longer on record. {note}"
        )
    found, *before = kept
    completed = with_message(found.fields, message.fields if message else ())
    described = registry.described(workspace.definitions(), name, completed)
    fields = [Field(each.path, each.type, each.description) for each in described]
    details = SchemaDetails(
        name, found.version, moment(found.at), found.source, found.breaking, fields, error
    )
    if not diff:
        return details
    changes = _changes(before[0] if before else None, found)
    return replace(details, changes=changes, impact=_hurt(workspace, name, changes))


@needs("viewer")
def versions(
    workspace: Workspace, written: str, most: int | None = None, up_to: int | None = None
) -> Versions:
    name = _name(workspace, written)
    latest = registry.latest_of(workspace, name)
    with workspace.store.read() as connection:
        found = schemas.history(
            connection, latest.dataset if latest else name, up_to, most and most + 1
        )
    listings = [
        SchemaListing(
            new.version,
            moment(new.at),
            new.source,
            len(new.fields),
            new.breaking,
            _changes(old, new),
        )
        for new, old in zip_longest(found, found[1:])
        if old or not _has_lost_its_past([new])
    ]
    return Versions(name, _error(workspace, name), listings[:most])


@needs("operator")
def refresh(workspace: Workspace, written: str) -> SchemaDetails:
    """The schema as the data has it now, also that of an imported table."""
    if not _read(workspace, _name(workspace, written)):
        raise RefusedError(f"{written} is being written. Try again once that is over.")
    return schema(workspace, written)


@needs("operator")
def catch_up(workspace: Workspace, written: str) -> bool:
    """Read the data, unless an import keeps its schema. False if it is being written."""
    name = _name(workspace, written)
    return _is_kept_by_import(workspace, name) or _read(workspace, name)


def _is_kept_by_import(workspace: Workspace, name: str) -> bool:
    if name in workspace.graph().names or not name.startswith("db://"):
        return False
    known = registry.latest_of(workspace, name)
    is_imported = Node("dataset", name) in imported.surroundings(workspace)
    return bool(known and is_imported and is_first_hand(known.source))


def _read(workspace: Workspace, name: str) -> bool:
    """If it can be read and may have changed. False if it is being written."""
    definitions = workspace.definitions()
    if obstacle(name, definitions.connections, definitions.datasets.get(name)):
        return True
    if not sources.is_known(workspace, name) and not workspace.caller.has("admin"):
        raise RefusedError(f"{name} is a file that no definition names. Only an admin can read it.")
    return readings.read_now(workspace, name)


def _has_lost_its_past(newest_first: Sequence[Schema]) -> bool:
    """Its changes cannot be told once the version before it has been pruned."""
    return len(newest_first) == 1 and newest_first[0].version > 1


def _name(workspace: Workspace, written: str) -> str:
    """Only an admin may name, and so ask after, a file that nothing knows of."""
    if is_uri(written):
        definitions, graph = workspace.definitions_and_graph()
        declared = Spellings(graph.names, definitions.connections).of_found(written)
        written = declared if declared in graph.names else written
    if workspace.caller.has("admin"):
        return sources.find_name(workspace, written)[0]
    meant = in_lineage(workspace, written)
    if meant and meant.imported:
        return meant.name
    return find_declared(workspace, workspace.graph(), meant.name if meant else written)


def _error(workspace: Workspace, name: str) -> str | None:
    with workspace.store.read() as connection:
        reading = schemas.readings(connection, [name]).get(name)
    if not reading:
        return None
    return reading.error if workspace.caller.sees_all else reading.plain_error


def _why_none(workspace: Workspace, name: str) -> str:
    definitions = workspace.definitions()
    if (settings := definitions.datasets.get(name)) and settings.schema_from:
        reason = why_without_fields(workspace, settings.schema_from)
    elif name.startswith(SCHEME):
        reason = why_without_fields(workspace, name)
    else:
        unread = f"none has been read from its data yet. `{command('schema', name)}` tries to."
        reason = obstacle(name, definitions.connections, definitions.datasets.get(name)) or unread
    return f"no columns of {name} are known: {reason}"


def _changes(old: Schema | None, new: Schema) -> list[Change]:
    changes = changes_between(old.fields, new.fields, new.source) if old else []
    # What corrects a lesser source breaks nothing.
    return changes if new.breaking else [replace(change, breaking=False) for change in changes]


def _hurt(workspace: Workspace, name: str, changes: Sequence[Change]) -> Impact | None:
    if not (paths := [change.path for change in changes if change.breaking]):
        return None
    from scheduler.operations.lineage.tracing import impact_of_columns  # slow to import

    return impact_of_columns(workspace, name, paths)
