"""How two schemas differ, and whether that breaks their readers."""

from collections.abc import Collection, Iterator, Sequence
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from scheduler.catalog.schemas.types import Type, parse, relation
from scheduler.core.findings import SchemaField
from scheduler.core.units import listed

Fields = Sequence[SchemaField]

_HOLLOW = {'"NULL"': "", '"NULL"[]': "LIST", "JSON[]": "LIST"}


class Change(Struct, frozen=True):
    kind: Literal["removed", "retyped", "added", "redescribed", "reordered"]
    #: Empty for "reordered".
    path: str
    #: Types. For "redescribed" descriptions, and for "reordered" the columns that moved.
    before: str = ""
    after: str = ""
    breaking: bool = False

    def __str__(self) -> str:
        match self.kind:
            case "retyped":
                return f"{self.path} changed from {self.before} to {self.after}"
            case "redescribed":
                return f"{self.path} has another description"
            case "reordered":
                return "the columns are in another order"
        return f"{self.path} was {self.kind}"


def compare(old: Fields, new: Fields, *, is_inferred: bool = False) -> list[Change]:
    """Breaking changes come first. A nested field is left out if its parent tells of it.

    Letter case and the spelling of a type are no change, and nor is a type that is empty, which
    means not known. `is_inferred` is for types that were told from values, as in CSV and JSON.
    """
    if is_inferred:
        old, new = without_guesses(old, ()), without_guesses(new, old)
    pairs = paired(old, new)
    changes = [
        change
        for field in new
        for change in _of_field(pairs.get(field.path), field, is_inferred=is_inferred)
    ]
    kept = {field.path for field in pairs.values()}
    # Nothing can be seen of what lies within a field that has no values.
    blind = {pairs[f.path].path for f in new if f.path in pairs and is_blank(parse(f.type))}
    blind &= {field.path for field in old if field.type and may_nest(parse(field.type))}
    changes += [
        Change("removed", field.path, field.type, breaking=True)
        for field in old
        if field.path not in kept and not parent_among(field.path, blind)
    ]
    changes = [*_outermost(changes, old, new), *_reordering(old, new, pairs)]
    return sorted(changes, key=lambda change: not change.breaking)


def is_breaking(changes: Sequence[Change]) -> bool:
    return any(change.breaking for change in changes)


def summary(changes: Sequence[Change]) -> str:
    return listed(map(str, changes))


def paired(old: Fields, new: Fields) -> dict[str, SchemaField]:
    """For the path of each new field, the old one that it is. Case counts only where it must."""
    exact, paths = {field.path: field for field in old}, {field.path for field in new}
    others = {field.path.casefold(): field for field in old if field.path not in paths}
    found = ((f.path, exact.get(f.path) or others.pop(f.path.casefold(), None)) for f in new)
    return {path: field for path, field in found if field}


def parent_among(path: str, parents: Collection[str]) -> str | None:
    """The nearest of these that it is nested in."""
    while "." in path and parents:
        if (path := path.rpartition(".")[0]) in parents:
            return path
    return None


def is_blank(of: Type) -> bool:
    """Whether it is not known, or is a list of what is not known."""
    return all(map(is_blank, of.parts)) if of.family == "list" else not of.family


def without_guesses(inferred: Fields, known: Fields) -> list[SchemaField]:
    """DuckDB gives a type to JSON's null, [] and {}, though they tell nothing of what is inside."""
    structs = {field.path for field in known if parse(field.type).family == "struct"}
    return [
        replace(field, type="")
        if field.type == "JSON" and field.path in structs
        else replace(field, type=_HOLLOW.get(field.type, field.type))
        for field in inferred
    ]


def retyping(before: str, after: str, *, is_inferred: bool) -> Literal["", "safe", "breaking"]:
    """Empty if it is no change."""
    if before == after:
        return ""
    old, new = parse(before), parse(after)
    found = relation(old, new)
    # Whole numbers in a column of decimals say nothing new of it.
    if found == "same" or (is_inferred and found == "narrower"):
        return ""
    return "safe" if found == "wider" or (is_inferred and old.family == "text") else "breaking"


def _of_field(old: SchemaField | None, new: SchemaField, *, is_inferred: bool) -> Iterator[Change]:
    if old is None:
        yield Change("added", new.path, after=new.type)
        return
    if verdict := retyping(old.type, new.type, is_inferred=is_inferred):
        yield Change("retyped", new.path, old.type, new.type, verdict == "breaking")
    if old.description != new.description:
        yield Change("redescribed", new.path, old.description, new.description)


def _outermost(changes: list[Change], old: Fields, new: Fields) -> list[Change]:
    """A struct whose fields are listed changes through them, however its type spells them out."""
    parents = [{f.path.rpartition(".")[0].casefold() for f in fields} for fields in (old, new)]
    opened = parents[0] & parents[1]
    changes = [
        change
        for change in changes
        if change.kind != "retyped"
        or change.path.casefold() not in opened
        or _shape(parse(change.before)) != _shape(parse(change.after))
    ]
    nests = {field.path for field in (*old, *new) if may_nest(parse(field.type))}
    whole = {c.path for c in changes if c.kind in ("added", "removed") and c.path in nests}
    return [change for change in changes if not parent_among(change.path, whole)]


def _shape(of: Type) -> Type:
    return Type(of.family, of.size, tuple(map(_shape, of.parts)))


def may_nest(of: Type) -> bool:
    """A flat table may have the columns `price` and `price.net`."""
    return of.size is None and of.family not in ("text", "boolean", "date", "timestamp")


def _reordering(old: Fields, new: Fields, pairs: dict[str, SchemaField]) -> Iterator[Change]:
    after = [pairs[field.path].path for field in new if field.path in pairs]
    kept = set(after)
    before = [field.path for field in old if field.path in kept]
    if moved := [(was, now) for was, now in zip(before, after, strict=False) if was != now]:
        were, are = zip(*moved, strict=True)
        yield Change("reordered", "", listed(were, 8), listed(are, 8))
