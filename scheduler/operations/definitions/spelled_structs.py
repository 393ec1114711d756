"""Structs with a definition's fields as a job file spells them, so that answers have a schema."""

from collections.abc import Collection
from typing import Annotated, Any

from msgspec import UNSET, Meta, Struct, UnsetType, defstruct

from scheduler.core import fields
from scheduler.core.fields import Entry, fields_of


def with_every_field(definition: type[Struct]) -> Any:
    """A base class. The fields that a subclass adds come first, unless they too are keywords."""
    described = [(key, _type(definition, entry)) for key, entry in fields_of(definition).items()]
    return defstruct(f"Spelled{definition.__name__}", described, kw_only=True, frozen=True)


def with_given_fields(base: type[Struct], definition: type[Struct]) -> Any:
    """A base class that adds to `base` what it lacks. Fields that are not given are left out."""
    known: Collection[str] = base.__struct_fields__
    described = [
        (key, _type(definition, entry) | UnsetType, UNSET)
        for key, entry in fields_of(definition).items()
        if key not in known
    ]
    name = f"Spelled{definition.__name__}"
    return defstruct(name, described, bases=(base,), kw_only=True, frozen=True)


def _type(definition: type[Struct], entry: Entry) -> Any:
    shown = definition.__annotations__[entry.attribute].__origin__
    if entry.field.read in (fields.duration, fields.positive_duration):
        shown = str | None if entry.default is None else str
    return Annotated[shown, Meta(description=entry.field.help)]
