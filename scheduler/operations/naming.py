"""Finding what a user means by a name or a filter."""

import unicodedata
from collections.abc import Container, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import accumulate
from posixpath import join

from sqlalchemy import Connection

from scheduler.core import names
from scheduler.core.definitions import Definition, Definitions, namespaces_of
from scheduler.core.errors import NotFoundError, RefusedError, nearest
from scheduler.core.graph import Graph
from scheduler.core.partitions import family_of
from scheduler.core.reasons import command
from scheduler.core.units import listed
from scheduler.datasets.aliases import Spellings
from scheduler.operations.neighbourhood import Detours, Neighbourhood, TooWideError
from scheduler.operations.paths import Folder
from scheduler.operations.workspace import Workspace
from scheduler.store import declared


@dataclass(frozen=True)
class Filter:
    """Any one value of a kind will do, and every kind that is given has to match."""

    owners: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    namespaces: tuple[str, ...] = ()
    states: tuple[str, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.owners or self.tags or self.namespaces or self.states)

    def admits(self, name: str, owner: str | None, tags: tuple[str, ...]) -> bool:
        """Leaves states to the caller, since each listing has its own."""
        return (
            (not self.owners or owner in self.owners)
            and (not self.tags or any(tag in self.tags for tag in tags))
            and (
                not self.namespaces
                or any(each.rstrip("/") in namespaces_of(name) for each in self.namespaces)
            )
        )

    def admits_job(self, definition: Definition) -> bool:
        return self.admits(definition.name, definition.job.owner, definition.job.tags)

    def admits_state(self, state: str) -> bool:
        return not self.states or state in self.states

    def check(self, definitions: Definitions) -> None:
        """Refuse a value that no job has, where acting on nothing could pass for success."""
        jobs = definitions.jobs.values()
        spaces = {space for d in jobs for space in accumulate(d.name.split("/")[:-1], join)}
        for kind, given, known in (
            ("owner", self.owners, {d.job.owner for d in jobs}),
            ("tag", self.tags, {tag for d in jobs for tag in d.job.tags}),
            ("namespace", [space.rstrip("/") for space in self.namespaces], spaces),
        ):
            if unknown := [value for value in given if value not in known]:
                remedy = nearest(unknown[0], known, "See `sched jobs`.")
                raise RefusedError(f'--{kind}: no job has the {kind} "{unknown[0]}". {remedy}')


def plain_job_name(written: str) -> str:
    return unicodedata.normalize("NFC", written.removeprefix("job:"))


def plain_dataset_name(written: str) -> str:
    return written.removeprefix("dataset:")


def as_dataset(written: str) -> str:
    """Spelled so that it is never taken for a job of the same name."""
    return f"dataset:{plain_dataset_name(written)}"


def find_job(definitions: Definitions, written: str) -> Definition:
    name = plain_job_name(written)
    if name not in definitions.jobs:
        remedy = nearest(name, definitions.jobs, "`sched jobs` lists them.")
        if writers := [d.name for d in definitions.jobs.values() if name in d.job.outputs]:
            remedy = f'That is a dataset. Name the job that writes it, "{writers[0]}".'
        raise NotFoundError(f'there is no job "{name}". {remedy}')
    return definitions.jobs[name]


def find_jobs(connection: Connection, written: Sequence[str]) -> list[Definition]:
    """Each once. The other jobs are read only to suggest one for a name that is wrong."""
    meant = {*map(plain_job_name, written)}
    job_ids = declared.current_job_ids(connection, meant)
    are_all_there = len(job_ids) == len(meant)
    known = declared.load_part(connection, job_ids) if are_all_there else declared.load(connection)
    return list({d.name: d for d in (find_job(known, name) for name in written)}.values())


def around_datasets(workspace: Workspace, written: Sequence[str]) -> Workspace:
    """One that has at least all that shares data with these, and with what they are part of."""
    if workspace.has_graph_at_hand():
        return workspace
    with suppress(TooWideError, RefusedError):
        near = Neighbourhood(workspace, workspace.derived(Detours))
        near.surround(text for name in written for text in _readings(workspace, name, ()))
        first = workspace.supposing(near.definitions())
        found = [each for name in written if (each := spelled_out(first, first.graph(), name))]
        if len(found) == len(written):  # a suggestion, or the end of a table's name, needs them all
            near.surround(each for text, overlapping in found for each in (text, *overlapping))
            return workspace.supposing(near.definitions())
    return workspace


def find_datasets(workspace: Workspace, graph: Graph, written: str) -> tuple[str, list[str]]:
    """A dataset's canonical name, and the declared datasets that share data with it."""
    if found := _datasets(workspace, graph, written):
        return found
    written = plain_dataset_name(written)
    remedy = nearest(written, graph.names, "`sched datasets` lists them.")
    raise NotFoundError(f'there is no dataset "{written}". {remedy}')


def find_declared(workspace: Workspace, graph: Graph, written: str) -> str:
    """The name of a dataset that is declared itself, and is not just a part of one."""
    name, overlapping = find_datasets(workspace, graph, written)
    if name not in graph.names:
        holder = overlapping[0]
        raise RefusedError(f'"{name}" is part of {holder}. See `{command("show", holder)}`.')
    return name


def find_either(workspace: Workspace, graph: Graph, written: str) -> tuple[str, str]:
    """The kind and the name of a job or dataset. Where they share a name, the job is meant."""
    name = plain_job_name(written)
    if not written.startswith("dataset:") and name in graph.jobs:
        return "job", name
    if not written.startswith("job:") and (found := _datasets(workspace, graph, written)):
        return "dataset", found[0]
    name = plain_dataset_name(name)
    remedy = nearest(name, [*graph.jobs, *graph.names], "See `sched jobs` and `sched datasets`.")
    raise NotFoundError(f'there is no job or dataset "{name}". {remedy}')


def _readings(workspace: Workspace, written: str, known: Container[str]) -> list[str]:
    """Listings show names from the workspace's root, so those work from any folder."""
    root, name = str(workspace.root), plain_dataset_name(written)
    return [family_of(Folder(at, root).dataset(name, known)) for at in (str(workspace.here), root)]


def _datasets(workspace: Workspace, graph: Graph, written: str) -> tuple[str, list[str]] | None:
    if found := spelled_out(workspace, graph, written):
        return found
    table = table_called(graph.names, plain_dataset_name(written))
    return (table, graph.overlaps[table]) if table else None


def table_called(datasets: Iterable[str], name: str) -> str | None:
    """The one whose URI ends so, as `db://dw/sales.orders` does in `orders`."""
    endings = tuple(f"{before}{name}".casefold() for before in "./")
    tables = sorted(
        each for each in datasets if "://" in each and each.casefold().endswith(endings)
    )
    if tables[1:]:
        raise RefusedError(f'"{name}" could be {listed(tables)}. Give it in full.')
    return tables[0] if tables else None


def spelled_out(workspace: Workspace, graph: Graph, written: str) -> tuple[str, list[str]] | None:
    """Like `find_datasets`, but only for a name that is given in full."""
    root, texts = str(workspace.root), _readings(workspace, written, graph.names)
    if names.is_uri(texts[0]):
        texts = [Spellings(graph.names, workspace.definitions().connections).of(texts[0])]
    for text in texts:
        if text in graph.names:
            return text, graph.overlaps[text]
    for text in texts:
        if overlapping := graph.overlapping(names.parse(text, root)):
            return text, overlapping
    return None
