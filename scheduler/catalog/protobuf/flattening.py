"""A message as a list of fields with dotted paths."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from scheduler.catalog.protobuf.messages import Field, Message
from scheduler.core.findings import SchemaField

#: Two fields of one type at each of 30 levels would make a thousand million paths.
MOST_FIELDS = 5000


class Flat(NamedTuple):
    fields: list[SchemaField]
    #: How many levels are listed, if there are more.
    cut_at: int | None


class _Branch(NamedTuple):
    prefix: str
    message: str
    #: The messages that it lies in, itself included.
    within: frozenset[str]

    def below(self, field: Field) -> "_Branch | None":
        if field.holds is None or field.holds in self.within:
            return None
        return _Branch(f"{self.prefix}{field.name}.", field.holds, self.within | {field.holds})


def flattened(name: str, messages: Mapping[str, Message]) -> Flat:
    """Each field comes just before those below it. A message is not opened again within itself."""
    root = _Branch("", name, frozenset([name]))
    cut_at = _levels_that_fit(root, messages)
    return Flat(list(_fields(root, messages, cut_at)), cut_at)


def _levels_that_fit(root: _Branch, messages: Mapping[str, Message]) -> int | None:
    """None if all do. Whole levels are kept, so no field is favoured for coming first."""
    level, count, depth = [root], 0, 0
    while level:
        count += sum(len(messages[branch.message].fields) for branch in level)
        if count > MOST_FIELDS and depth:
            return depth
        below = (each.below(field) for each in level for field in messages[each.message].fields)
        level, depth = [branch for branch in below if branch], depth + 1
    return None


def _fields(
    root: _Branch, messages: Mapping[str, Message], cut_at: int | None
) -> Iterator[SchemaField]:
    todo = [(root, field) for field in reversed(messages[root.message].fields)]
    while todo:
        branch, field = todo.pop()
        below, mark = branch.below(field), ""
        if below is None:
            mark = "(recursive)" if field.holds else ""
        elif len(branch.within) == cut_at:
            mark = "(its fields are not listed)"
        else:
            todo += [(below, inner) for inner in reversed(messages[below.message].fields)]
        # Not in the type, where the registry would take it for a change of type.
        description = f"{field.description} {mark}".lstrip() if mark else field.description
        yield SchemaField(branch.prefix + field.name, field.type, description)
