"""Owners, namespaces, terms and tags, each with the jobs and datasets that belong to it."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Literal, NamedTuple, get_args

from msgspec import Struct

from scheduler.core.definitions import namespaces_of
from scheduler.core.directory import DirectoryKind, Namespace, Owner, Term
from scheduler.core.errors import NotFoundError, nearest
from scheduler.notifications import addresses
from scheduler.operations.access import needs
from scheduler.operations.catalog.directory.kinds import term_called
from scheduler.operations.lineage import imported
from scheduler.operations.reports import dataset_listings
from scheduler.operations.workspace import Workspace
from scheduler.store import items
from scheduler.store.items import Stamps

Grouping = Literal[DirectoryKind, "tag"]


class Member(Struct, frozen=True):
    kind: Literal["job", "dataset"]
    name: str
    owner: str | None
    description: str
    #: Its database no longer has it.
    gone: bool = False


class Group(Struct, frozen=True):
    kind: Grouping
    name: str
    jobs: int
    datasets: int
    description: str = ""
    owner: str | None = None
    synonyms: tuple[str, ...] = ()
    #: Without their secrets.
    contacts: tuple[str, ...] = ()
    #: None for one that is only named, and has no definition of its own.
    stamps: Stamps | None = None


class _Labelled(NamedTuple):
    member: Member
    tags: tuple[str, ...] = ()
    terms: tuple[str, ...] = ()


@needs("viewer")
def groups(workspace: Workspace, kind: Grouping) -> list[Group]:
    """By name. Those that jobs and datasets only name are listed too."""
    found = workspace.traced(_members)[kind]
    declared = {} if kind == "tag" else workspace.definitions().items(kind)
    with workspace.store.read() as connection:
        stamps = {} if kind == "tag" else items.stamps(connection, kind)
    return [
        _group(kind, name, found.get(name, []), declared.get(name), stamps.get(name))
        for name in sorted({*found, *declared}, key=lambda name: (name.casefold(), name))
    ]


@needs("viewer")
def group(workspace: Workspace, kind: Grouping, name: str) -> Group:
    every = {each.name: each for each in groups(workspace, kind)}
    if kind == "term":
        name = term_called(name, workspace.definitions().glossary)
    if name not in every:
        raise NotFoundError(f'there is no {kind} "{name}". {nearest(name, every, "")}'.strip())
    return every[name]


@needs("viewer")
def members(workspace: Workspace, kind: Grouping, name: str) -> list[Member]:
    return workspace.traced(_members)[kind].get(group(workspace, kind, name).name, [])


def _group(
    kind: Grouping,
    name: str,
    members: list[Member],
    item: Owner | Namespace | Term | None,
    stamps: Stamps | None,
) -> Group:
    jobs = sum(member.kind == "job" for member in members)
    return Group(
        kind,
        name,
        jobs,
        len(members) - jobs,
        description=item.description if item else "",
        owner=(item.owner or None) if isinstance(item, Namespace | Term) else None,
        synonyms=item.synonyms if isinstance(item, Term) else (),
        contacts=tuple(map(addresses.for_viewers, item.contacts))
        if isinstance(item, Owner)
        else (),
        stamps=stamps,
    )


def _members(workspace: Workspace) -> dict[Grouping, dict[str, list[Member]]]:
    definitions = workspace.definitions()
    known = {
        *definitions.namespaces,
        *(each for job in definitions.jobs for each in namespaces_of(job)),
    }
    found: dict[Grouping, dict[str, list[Member]]] = defaultdict(lambda: defaultdict(list))
    for member, tags, terms in _everything(workspace):
        # Or every folder would be a namespace.
        spaces = [name for name in namespaces_of(member.name) if name in known]
        owners = [member.owner] if member.owner else []
        for kind, names in zip(get_args(Grouping), (owners, spaces, terms, tags), strict=True):
            for name in names:
                found[kind][name].append(member)
    return {kind: dict(found[kind]) for kind in get_args(Grouping)}


def _everything(workspace: Workspace) -> Iterator[_Labelled]:
    for name, definition in sorted(workspace.definitions().jobs.items()):
        job = definition.job
        yield _Labelled(Member("job", name, job.owner, job.description), job.tags)
    for other in imported.jobs(workspace):
        yield _Labelled(Member("job", other.name, other.owner, ""))
    for each in workspace.traced(dataset_listings.stateless_datasets):
        member = Member("dataset", each.name, each.owner, each.description, each.state == "gone")
        yield _Labelled(member, each.tags, each.terms)
