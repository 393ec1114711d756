"""The edges that `schema_from` makes. They follow from the settings, and are not stored."""

from collections.abc import Mapping, Sequence

from scheduler.core.definitions import Definitions
from scheduler.core.findings import SCHEMA_FROM, End, Link, SchemaField, Sighted
from scheduler.lineage.found import Found


def messages_of(definitions: Definitions) -> dict[str, str]:
    """By the dataset that each defines."""
    return {
        name: each.schema_from for name, each in definitions.datasets.items() if each.schema_from
    }


def with_messages(found: Found, definitions: Definitions) -> Found:
    """A message that is not imported yet is there all the same."""
    links = [_link(message, table) for table, message in messages_of(definitions).items()]
    nodes = [Sighted(end, "proto", None, 0) for link in links for end in (link.start, link.end)]
    return Found([*found.links, *links], [*found.nodes, *nodes])


def column_links(
    defined: Mapping[str, str], schemas: Mapping[str, Sequence[SchemaField]]
) -> list[Link]:
    """Between the fields of one name, in any letter case."""
    links = []
    for table, message in defined.items():
        paths = {field.path.casefold(): field.path for field in schemas.get(message, ())}
        links += [
            _link(message, table, path, field.path)
            for field in schemas.get(table) or schemas.get(message, ())
            if (path := paths.get(field.path.casefold()))
        ]
    return links


def _link(message: str, table: str, path: str = "", column: str = "") -> Link:
    return Link(End("dataset", message, path), End("dataset", table, column), SCHEMA_FROM, 0, None)
