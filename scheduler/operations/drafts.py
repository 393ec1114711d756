"""Definitions as they were written, and the words for what taking them would change."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from msgspec import Struct

from scheduler.core import fields
from scheduler.core.definitions import Catalog
from scheduler.core.errors import RefusedError, nearest
from scheduler.core.fields import Located, fields_of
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


@dataclass
class Draft:
    jobs: list[Written] = field(default_factory=list)
    datasets: list[Written] = field(default_factory=list)
    connections: list[Written] = field(default_factory=list)
    pools: dict[str, int] = field(default_factory=dict)
    #: Remove the jobs that came from these files or folders and are not in the draft.
    prune: list[str] = field(default_factory=list)

    @property
    def may_have_keys(self) -> bool:
        return any(job.amends or "{" in str(job.values.get("inputs")) for job in self.jobs)


class Difference(Struct, frozen=True):
    field: str
    before: Any
    after: Any


class Change(Struct, frozen=True):
    kind: Literal["job", "dataset", "connection", "pool"]
    name: str
    action: Literal["added", "changed", "unchanged", "removed"]
    differences: list[Difference] = []
    notes: list[str] = []


@dataclass
class Plan:
    before: Catalog
    #: New jobs have no ids yet.
    after: Catalog
    changes: list[Change] = field(default_factory=list)
    baselines: list[str] = field(default_factory=list)


def differences(before: Struct, after: Struct) -> list[Difference]:
    return [
        Difference(key, entry.field.show(old), entry.field.show(new))
        for key, entry in fields_of(type(after)).items()
        if (old := getattr(before, entry.attribute)) != (new := getattr(after, entry.attribute))
    ]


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
            if entry.field.located is Located.PATH:
                value = written.folder.path(value)
            elif entry.field.located is Located.DATASET:
                value = tuple({known.of(written.folder.dataset(t, known)): None for t in value})
        except RefusedError as error:
            raise RefusedError(f"{written.place(key)}: {error}") from None
        values[entry.attribute] = value
    return values
