"""What all tables share."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import msgspec
from sqlalchemy import (
    BigInteger,
    Column,
    Dialect,
    Double,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Text,
    TypeDecorator,
    text,
)

metadata = MetaData()


class Json(TypeDecorator[Any]):
    """A value of one type, kept as JSON text."""

    impl = Text
    cache_ok = True

    def __init__(self, of: Any, repeats: bool = False) -> None:
        """Where a value `repeats` from row to row, the rows share one object: do not change it."""
        super().__init__()
        self.of, self.repeats = of, repeats
        decode = msgspec.json.Decoder(of).decode
        self._decode = lru_cache(decode) if repeats else decode

    def process_bind_param(self, value: Any, dialect: Dialect) -> str | None:
        return None if value is None else msgspec.json.encode(value).decode()

    def result_processor(self, dialect: Dialect, coltype: Any) -> Callable[[str | None], Any]:
        decode = self._decode  # `process_result_value` would add a call for each value
        return lambda value: None if value is None else decode(value)


class FileName(TypeDecorator[str]):
    """A name from the disk, which need not be valid text."""

    impl = LargeBinary
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: Dialect) -> bytes | None:
        return None if value is None else value.encode(errors="surrogateescape")

    def process_result_value(self, value: bytes | None, dialect: Dialect) -> str | None:
        return None if value is None else value.decode(errors="surrogateescape")


def partial_index(name: str, *columns: str, where: str, unique: bool = False) -> Index:
    return Index(name, *columns, unique=unique, sqlite_where=text(where))


#: SQLite keeps a row under its key only if that is spelled INTEGER, which has 64 bits there.
Id = BigInteger().with_variant(Integer, "sqlite")


def changed_in() -> Column[int]:
    """The commit that last wrote the row, by which a copy of the present catches up."""
    return Column("changed_in", Id, nullable=False, server_default="0")


def stamps(*, nullable: bool = False) -> list[Column[Any]]:
    """When it was made and last changed, and by whom."""
    kinds = {"created_at": Double, "created_by": Text, "changed_at": Double, "changed_by": Text}
    return [Column(name, kind, nullable=nullable) for name, kind in kinds.items()]
