"""How Protobuf messages are named, and what a table takes from the one that defines it."""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from scheduler.core.findings import SchemaField

SCHEME = "proto://"

_MESSAGE = re.compile(rf"{SCHEME}[A-Za-z_]\w*(\.[A-Za-z_]\w*)*", re.ASCII)


def is_message(name: str) -> bool:
    return _MESSAGE.fullmatch(name) is not None


def with_message(own: Sequence[SchemaField], message: Sequence[SchemaField]) -> list[SchemaField]:
    """A table's fields, with the message's types and comments where they have none."""
    by_path = {field.path.casefold(): field for field in message}

    def filled(field: SchemaField) -> SchemaField:
        model = by_path.get(field.path.casefold(), field)
        description = field.description or model.description
        return replace(field, type=field.type or model.type, description=description)

    return [filled(field) for field in own] or list(message)
