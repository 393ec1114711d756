"""Definitions as they were written, and the words for what taking them would change."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from msgspec import Struct

from scheduler.core import fields
from scheduler.core.definitions import Definitions, ItemKind, Job
from scheduler.core.errors import RefusedError, nearest
from scheduler.core.fields import Located, fields_of
from scheduler.core.findings import Finding
from scheduler.datasets.aliases import Spellings
from scheduler.operations.paths import Folder

read_pool_size = fields.whole(1, 10_000)


@dataclass(frozen=True)
class Written:
    """One job or dataset, unread: its fields by their names in a job file. None resets a field."""

    name: str
    values: Mapping[str, Any]
    folder: Folder
    #: Where a field stands, or with None the whole entry, for error messages.
    place: Callable[[str | None], str]
    #: Change only the given fields of what exists.
    amends: bool = False
    origin: str | None = None


class DefinedTwiceError(RefusedError):
    def __init__(self, place: str, first_place: str) -> None:
        super().__init__(f"{place} is already defined at {first_place}. Keep one.")


@dataclass
class Draft:
    jobs: list[Written] = field(default_factory=list)
    datasets: list[Written] = field(default_factory=list)
    connections: list[Written] = field(default_factory=list)
    pools: dict[str, int] = field(default_factory=dict)
    items: list[tuple[ItemKind, Written]] = field(default_factory=list)
    #: Items to remove, by kind and name.
    removals: list[tuple[ItemKind, str]] = field(default_factory=list)
    #: Remove the jobs and items that came from these files or folders and are not in the draft.
    prune: list[str] = field(default_factory=list)

    def prunes(self, origin: str | None) -> bool:
        if origin is None:
            return False
        is_inside = not origin.startswith("/")
        return any(
            f"{origin}/".startswith(f"{path}/") or (path == "." and is_inside)
            for path in self.prune
        )

    @property
    def may_have_keys(self) -> bool:
        return any(job.amends or "{" in str(job.values.get("inputs")) for job in self.jobs)


class Difference(Struct, frozen=True):
    field: str
    before: Any
    after: Any


class Affected(Struct, frozen=True):
    kind: str
    name: str
    owner: str | None


class Change(Struct, frozen=True):
    kind: Literal["job", "dataset", "connection", "pool", ItemKind]
    name: str
    action: Literal["added", "changed", "unchanged", "removed"]
    differences: list[Difference] = []
    notes: list[str] = []
    #: The flags that would declare what the SQL in its command touches.
    undeclared: list[str] = []
    #: What lies downstream, and is not listed under an earlier change.
    downstream: list[Affected] = []


@dataclass
class Plan:
    before: Definitions
    #: New jobs have no ids yet.
    after: Definitions
    changes: list[Change] = field(default_factory=list)
    baselines: list[str] = field(default_factory=list)
    #: By job, the column lineage of its SQL.
    findings: dict[str, Finding] = field(default_factory=dict)
    #: The last change of any definition before it was made. A later one calls for a new plan.
    as_of_event: int | None = None


def differences(before: Struct, after: Struct) -> list[Difference]:
    found = [
        Difference(key, entry.field.show(old), entry.field.show(new))
        for key, entry in fields_of(type(after)).items()
        if (old := getattr(before, entry.attribute)) != (new := getattr(after, entry.attribute))
    ]
    if isinstance(before, Job) and isinstance(after, Job) and before.sql == after.sql:
        found += _in_derivation(before, after, is_explained=bool(found))
    return found


def _in_derivation(before: Job, after: Job, *, is_explained: bool) -> Iterator[Difference]:
    old, new = before.derivation, after.derivation
    if old.digest != new.digest:
        yield Difference("sql digest", old.digest[:8], new.digest[:8])
    elif old.dialect != new.dialect:
        yield Difference("dialect", old.dialect, new.dialect)
    elif old != new and not is_explained:
        yield Difference("derived", list(before.derived), list(after.derived))


def read_fields(written: Written, known: Spellings, *structs: type[Struct]) -> dict[str, Any]:
    entries = {key: entry for struct in structs for key, entry in fields_of(struct).items()}
    values = {}
    for key, raw in written.values.items():
        if key not in entries:
            remedy = nearest(key, entries, f"The fields are {', '.join(entries)}.")
            place = written.place(key).removesuffix(f": {key}")
            raise RefusedError(f'{place} has an unknown field "{key}". {remedy}')
        entry = entries[key]
        try:
            value = entry.default if raw is None else entry.field.read(raw)
            if entry.field.located is Located.PATH and value is not None:
                value = written.folder.path(value)
            elif entry.field.located is Located.DATASET:
                value = tuple({known.of(written.folder.dataset(t, known)): None for t in value})
        except RefusedError as error:
            raise RefusedError(f"{written.place(key)}: {error}") from None
        values[entry.attribute] = value
    return values
