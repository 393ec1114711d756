"""Any value of a database as one of JSON: exact, or else text, and never long."""

import math
import re
from contextlib import suppress
from datetime import UTC, datetime
from decimal import Decimal

from scheduler.core.profiles import Value

LONGEST_TEXT = 200
_DAY_AND_TIME = re.compile(r"\d{4}-\d\d-\d\d[ T]\d")


def as_json(value: object) -> Value:
    if isinstance(value, Decimal):
        value = _plain_number(value)
    if isinstance(value, float):
        return value if math.isfinite(value) else str(Decimal(value))
    if isinstance(value, int) and abs(value) < 2**63:
        return value
    if isinstance(value, bytes):
        return f"({len(value):,} bytes)"
    text = str(value)
    return text if len(text) <= LONGEST_TEXT else f"{text[: LONGEST_TEXT - 1]}…"


def time_as_json(text: str) -> Value:
    """ISO 8601, and in UTC if it has a zone, however the database prints it."""
    if _DAY_AND_TIME.match(text):
        with suppress(ValueError, OverflowError):
            moment = datetime.fromisoformat(text)
            return (moment.astimezone(UTC) if moment.tzinfo else moment).isoformat()
    return as_json(text)


def _plain_number(value: Decimal) -> object:
    if not value.is_finite():
        return float(value)
    if value == value.to_integral_value() and value.adjusted() < 19:
        return int(value)
    return float(value) if Decimal(repr(float(value))) == value else value
