"""Making one schema of what several sources say, so that only a real change makes a version."""

from typing import NamedTuple

from msgspec.structs import replace

from scheduler.catalog.schemas.changes import (
    Change,
    Fields,
    compare,
    is_blank,
    may_nest,
    paired,
    parent_among,
    retyping,
)
from scheduler.catalog.schemas.types import kind_of, may_be_one, parse, relation
from scheduler.core.findings import Accounts, SchemaField, SchemaSource

#: SQL tells what a table should become, an event what a job made of it, and the rest what it is.
_HEARSAY = {"sql": 0, "query log": 0, "spark plan": 0, "workbook": 0, "openlineage": 1}


class Consensus(NamedTuple):
    fields: list[SchemaField]
    source: SchemaSource
    accounts: Accounts
    #: None if the version stays. Its fields may still have been filled in.
    changes: list[Change] | None = None


def trust(source: SchemaSource) -> int:
    return _HEARSAY.get(source, 2)


def is_first_hand(source: SchemaSource) -> bool:
    return source not in _HEARSAY


def weigh(known: Consensus, seen: Fields, source: SchemaSource) -> Consensus:
    """What is known once `source` has said that the columns are `seen`."""
    if trust(source) < trust(known.source):
        return known._replace(fields=_with_missing_descriptions(known.fields, seen))
    if trust(source) > trust(known.source):
        return _overruling(known, seen, source)
    account = known.accounts.get(source, [])
    was, said = paired(known.fields, seen), paired(account, seen)
    fields = [_merged(was.get(f.path), said.get(f.path), f, source) for f in seen]
    opened = _parents(account)
    closed = {
        field.path
        for field, given in zip(fields, seen, strict=True)
        if is_blank(parse(given.type)) or given.path not in opened
        if field.type and may_nest(parse(field.type))
        if field.type == was.get(given.path, field).type
    }
    fields = _with_unseen(fields, known.fields, closed - _parents(fields))
    changes = changes_between(known.fields, fields, source)
    if source not in known.accounts and _are_details(changes, known.fields):
        changes = []
    # What the others said of a column is out of date once its type has changed.
    retyped = {change.path for change in changes if change.kind == "retyped"}
    accounts = {
        other: [replace(f, type="") if f.path in retyped else f for f in told]
        for other, told in known.accounts.items()
    }
    accounts[source] = list(seen)
    return Consensus(fields, source if changes else known.source, accounts, changes or None)


def changes_between(old: Fields, new: Fields, source: SchemaSource) -> list[Change]:
    return compare(old, new, is_inferred=source == "inferred")


def completed(known: Fields, some: Fields) -> list[SchemaField]:
    """For a source that lists only the columns that it uses."""
    pairs = paired(known, some)
    return [*known, *(field for field in some if field.path not in pairs)]


def _overruling(known: Consensus, seen: Fields, source: SchemaSource) -> Consensus:
    """The lesser source may have been wrong all along, so nothing is said to break."""
    fields = _with_missing_descriptions(seen, known.fields)
    changes = [replace(change, breaking=False) for change in compare(known.fields, fields)]
    of_columns = [change for change in changes if change.kind in ("added", "removed")]
    is_new = not _are_details(of_columns, known.fields)
    return Consensus(fields, source, {source: list(seen)}, of_columns if is_new else None)


def _with_missing_descriptions(fields: Fields, others: Fields) -> list[SchemaField]:
    pairs = paired(others, fields)
    return [
        replace(field, description=field.description or pairs.get(field.path, field).description)
        for field in fields
    ]


def _merged(
    known: SchemaField | None, said: SchemaField | None, seen: SchemaField, source: SchemaSource
) -> SchemaField:
    """`said` is what the same source said of the column the time before."""
    if known is None:
        return seen
    is_redescribed = seen.description != (said.description if said else "")
    is_retyped = _is_retyped(known.type, said.type if said else "", seen.type, source)
    return SchemaField(
        seen.path if said and said.path != seen.path else known.path,
        seen.type if is_retyped else known.type,
        seen.description if is_redescribed else known.description,
    )


def _is_retyped(known: str, said: str, seen: str, source: SchemaSource) -> bool:
    if seen in (known, said):
        return False
    old, new = parse(known), parse(seen)
    if is_blank(old) or is_blank(new):
        return not is_blank(new)
    if source == "openlineage":
        # Each producer has its own types, so within one kind they may only grow.
        is_grown = kind_of(old) != kind_of(new) or relation(old, new) == "wider"
        return is_grown and not may_be_one(old, new)
    if source == "inferred":
        return bool(retyping(known, seen, is_inferred=True))
    return relation(parse(said), new) != "same" if said else not may_be_one(old, new)


def _with_unseen(fields: Fields, known: Fields, closed: set[str]) -> list[SchemaField]:
    """With the nested fields that are known of the `closed` ones, which were not looked into."""
    within: dict[str, list[SchemaField]] = {}
    for field in known:
        if parent := parent_among(field.path, closed):
            within.setdefault(parent, []).append(field)
    return [each for field in fields for each in (field, *within.get(field.path, ()))]


def _are_details(changes: list[Change], known: Fields) -> bool:
    """Whether they only tell more of the same columns, as a new source may."""
    closed = {field.path for field in known} - _parents(known)
    return all(
        (change.kind == "redescribed" and not change.before)
        or (change.kind == "added" and parent_among(change.path, closed))
        for change in changes
    )


def _parents(fields: Fields) -> set[str]:
    return {field.path.rpartition(".")[0] for field in fields}
