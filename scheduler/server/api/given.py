"""The fields of definitions, as a request gives them."""

from typing import Annotated, Any

import msgspec
from msgspec import UNSET, Meta, Struct, UnsetType
from msgspec.structs import asdict

from scheduler.core import fields
from scheduler.core.fields import Entry, Shape, fields_of


def _json_type(entry: Entry) -> Any:
    field = entry.field
    if field.choices:  # the field itself refuses any other, and suggests the nearest
        return Annotated[str, Meta(examples=list(field.choices))]
    if field.read in (fields.pairs, fields.variables):
        return dict[str, str] | list[str]
    if field.read is fields.command:
        return str | list[str]
    plain = int | str if type(entry.default) is int else str
    return {Shape.ONE: plain, Shape.MANY: list[str], Shape.SWITCH: bool}[field.shape]


def given_fields(*structs: type[Struct]) -> Any:
    """A Struct of these definitions' fields, each of which may be left out, or null to reset it."""
    entries = [item for struct in structs for item in fields_of(struct).items()]
    described = [
        (key, Annotated[_json_type(entry) | UnsetType | None, Meta(description=entry.field.help)])
        for key, entry in entries
    ]
    return msgspec.defstruct("Given", [(*each, UNSET) for each in described])


def values_of(given: Struct) -> dict[str, Any]:
    # Fields read numbers from text, as flags and job files give them.
    given_values = ((key, value) for key, value in asdict(given).items() if value is not UNSET)
    return {key: str(value) if type(value) is int else value for key, value in given_values}
