"""What there is to find. Only what a viewer may see is taken.

What follows from the lineage, such as owners, is slow to work out. So it makes an outline of the
entries, which lasts through edits of words and through new schemas.
"""

from collections import Counter
from collections.abc import Iterator, Mapping

from msgspec.structs import replace

from scheduler.catalog.search.entries import Entry, Kind
from scheduler.core.definitions import Definitions
from scheduler.core.directory import Namespace, Owner, Term
from scheduler.lineage.shapes import Node
from scheduler.operations.catalog.directory import grouping
from scheduler.operations.catalog.directory.kinds import term_called
from scheduler.operations.lineage import imported
from scheduler.operations.reports import dataset_listings
from scheduler.operations.workspace import Workspace
from scheduler.store import findings


class Outline:
    def __init__(self, workspace: Workspace) -> None:
        from scheduler.operations.lineage.eras import eras_of  # slow to import

        self._definitions, self._found = workspace.definitions(), _digest_of_found(workspace)
        self.datasets = {entry.name: entry for entry in _datasets(workspace)}
        self._jobs = list(_jobs(workspace))
        self._namespaces = grouping.groups(workspace, "namespace")
        #: From any spelling of a dataset to its own.
        self.name_of = eras_of(workspace).renaming.dataset_name

    def holds(self, workspace: Workspace, definitions: Definitions) -> bool:
        return (
            self._definitions.datasets.keys() <= definitions.datasets.keys() <= self.datasets.keys()
            and _wiring(self._definitions) == _wiring(definitions)
            and self._found == _digest_of_found(workspace)
        )

    def entries(self, definitions: Definitions) -> list[Entry]:
        """Filled in with what people have written."""
        found = [_filled_dataset(entry, definitions) for entry in self.datasets.values()]
        found += (_filled_job(entry, definitions) for entry in self._jobs)
        spaces = {each.name: each.jobs + each.datasets for each in self._namespaces}
        return [
            *found,
            *_groups("owner", Counter(e.owner for e in found if e.owner), definitions.owners),
            *_groups(
                "term", Counter(term for e in found for term in e.terms), definitions.glossary
            ),
            *_groups("tag", Counter(tag for e in found for tag in e.tags), {}),
            *_groups("namespace", spaces, definitions.namespaces),
        ]


def _wiring(definitions: Definitions) -> tuple[object, ...]:
    """All in the definitions that an outline depends on."""
    ties = ((name, each.owner, each.schema_from) for name, each in definitions.datasets.items())
    return (
        {
            name: replace(each.job, description="", tags=())
            for name, each in definitions.jobs.items()
        },
        {tie for tie in ties if any(tie[1:])},
        {name: each.owner for name, each in definitions.namespaces.items()},
        definitions.connections,
    )


def _digest_of_found(workspace: Workspace) -> int:
    stamp = workspace.store.counters().last_lineage_event
    with workspace.store.read() as connection:
        return workspace.memo.get(findings.digest, stamp, lambda: findings.digest(connection))


def _datasets(workspace: Workspace) -> Iterator[Entry]:
    listed, around = (
        workspace.traced(dataset_listings.stateless_datasets),
        imported.surroundings(workspace),
    )
    fed = Counter(source for each in listed for source in each.made_from)
    for each in listed:
        found = around.get(Node("dataset", each.name))
        yield Entry(
            kind="dataset",
            name=each.name,
            owner=each.owner,
            description=found.description if found else "",
            type=each.type,
            mode=each.mode,
            imported=each.imported,
            gone=each.state == "gone",
            uses=len(each.readers) + fed[each.name],
        )


def _jobs(workspace: Workspace) -> Iterator[Entry]:
    graph, readers = workspace.graph(), workspace.derived(dataset_listings.readers_by_dataset)
    for name, job in graph.jobs.items():
        mode = "streaming" if job.streaming else "batch"
        uses = len({reader for output in job.outputs for reader in readers.get(output, ())})
        yield Entry("job", name, job.owner, type=job.type, mode=mode, uses=uses)
    for around in imported.surroundings(workspace).values():
        if (node := around.node).kind == "job" and node.imported:
            yield Entry("job", node.name, node.owner, around.description, imported=node.imported)


def _filled_dataset(entry: Entry, definitions: Definitions) -> Entry:
    if (settings := definitions.datasets.get(entry.name)) is None:
        return entry
    terms = tuple(term_called(term, definitions.glossary) for term in settings.terms)
    known = ((term, definitions.glossary[term]) for term in terms if term in definitions.glossary)
    return replace(
        entry,
        description=settings.description or entry.description,
        tags=settings.tags,
        terms=terms,
        synonyms=tuple(f"{name}: {word}" for name, term in known for word in term.synonyms),
        schema_from=settings.schema_from,
        imported=None,
    )


def _filled_job(entry: Entry, definitions: Definitions) -> Entry:
    if (definition := definitions.jobs.get(entry.name)) is None:
        return entry
    return replace(entry, description=definition.job.description, tags=definition.job.tags)


def _groups(
    kind: Kind, uses: Mapping[str, int], declared: Mapping[str, Owner | Namespace | Term]
) -> Iterator[Entry]:
    for name in {*uses, *declared}:
        item = declared.get(name)
        yield Entry(
            kind=kind,
            name=name,
            owner=(item.owner or None) if isinstance(item, Namespace | Term) else None,
            description=item.description if item else "",
            synonyms=item.synonyms if isinstance(item, Term) else (),
            uses=uses.get(name, 0),
        )
