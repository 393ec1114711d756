"""Tokens for rows that come in any order, in memory that does not grow with their number."""

from collections.abc import Iterable, Sequence

from xxhash import xxh3_128_intdigest

from scheduler.datasets import limits
from scheduler.datasets.readings import Entry, Reading, SensorError


def token_of(*values: object) -> str:
    return f"{_number(values):032x}"


def reading_of(rows: Iterable[Sequence[object]], key_columns: int = 0) -> Reading:
    """One member for each value of the leading columns. A row with a NULL there is in none."""
    sums: dict[str, int] = {}
    for row in rows:
        if len(row) < key_columns:
            raise SensorError(
                f"the query gives too few columns. Its first {key_columns} must name the partition."
            )
        if None in (key := row[:key_columns]):
            continue
        member = "/".join(map(_text, key))
        # A sum, since under XOR two equal rows would cancel out.
        sums[member] = (sums.get(member, 0) + _number(row[key_columns:])) % 2**128
        limits.check_member_count(len(sums))
    return {member: Entry(f"{total:032x}") for member, total in sums.items()}


def _number(values: Sequence[object]) -> int:
    # The repr of a memoryview is its address.
    plain = [bytes(value) if isinstance(value, memoryview) else value for value in values]
    return xxh3_128_intdigest(repr(plain).encode())


def _text(value: object) -> str:
    return value.decode(errors="replace") if isinstance(value, bytes) else str(value)
