"""The ways in which people write numbers and times, each as a pattern and its SQL.

DuckDB's casts are too willing to be left alone with text: they make 2 of "1.5", and 7 of "007".
"""

import re
from typing import NamedTuple

from scheduler.catalog.data.duck import literal, literals
from scheduler.core.dataset_settings import DatasetSettings

_VALUE = "«value»"


class Notation(NamedTuple):
    type: str
    pattern: str
    sql: str
    #: A value of --decimal or --date-order, where another would read the same text differently.
    convention: str = ""
    #: The SQL for the text that is cast, if that is all there is to it.
    plain: str = _VALUE

    def plain_text(self, text: str) -> str:
        return self.plain.replace(_VALUE, text)

    def value(self, text: str) -> str:
        return self.sql.replace(_VALUE, text)

    def may_fit(self, text: str) -> bool:
        """Without a query, and so by the pattern alone."""
        return re.fullmatch(self.pattern, text) is not None

    def fits(self, text: str) -> str:
        matches = f"regexp_full_match({text}, {literal(self.pattern)})"
        return f"CASE WHEN {matches} THEN {self.value(text)} IS NOT NULL ELSE false END"


def _cast(type_: str, pattern: str, text: str = _VALUE, convention: str = "") -> Notation:
    return Notation(type_, pattern, f"TRY_CAST({text} AS {type_})", convention, text)


_WHOLE = r"(0|[1-9]\d{0,37})"
_SPACES = " '\u00a0\u202f\u2019"
_MINUS = "\u2212"


def _numbers(convention: str, mark: str, grouping: str) -> list[Notation]:
    whole = rf"({_WHOLE}|[1-9]\d{{0,2}}([{grouping}{_SPACES}]\d{{3}})+)"
    real = rf"({whole}([{mark}]\d+)?|[{mark}]\d+)([eE][-+]?\d+)?|(?i:nan|inf|infinity)"
    plain = f"translate({_VALUE}, {literal(_MINUS + mark + grouping + _SPACES)}, '-.')"
    return [
        _cast("BIGINT", f"[-+{_MINUS}]?{whole}", plain, convention),
        _cast("DOUBLE", f"[-+{_MINUS}]?({real})", plain, convention),
    ]


_CLOCK = r"\d\d?:\d\d(:\d\d(\.\d+)?)?"
_TIME_OF_DAY = rf"[ T,]+({_CLOCK} ?([AaPp][Mm])?)"
_CLOCKS = literals(["%H:%M:%S", "%H:%M", "%H:%M:%S.%n", "%I:%M:%S%p", "%I:%M%p"])
_ISO_DAY = r"\d{4}-\d\d-\d\d"
_MONTH = "[A-Za-z]{3,9}"


def _dates(pattern: str, formats: list[str], convention: str = "") -> list[Notation]:
    """`formats` have one space between their parts, whatever the text has."""
    alone = f"regexp_replace({_VALUE}, '{_TIME_OF_DAY}$', '')"
    parts = f"trim(regexp_replace({alone}, '[^0-9A-Za-z]+', ' ', 'g'))"
    day = f"try_strptime({parts}, {literals(formats)})::DATE"
    clock = f"replace(regexp_extract({_VALUE}, '{_TIME_OF_DAY}$', 1), ' ', '')"
    time = f"try_strptime(coalesce(nullif({clock}, ''), '0:00'), {_CLOCKS})::TIMESTAMP::TIME"
    return [
        Notation("DATE", pattern, day, convention),
        Notation("TIMESTAMP", f"({pattern})({_TIME_OF_DAY})?", f"({day} + {time})", convention),
    ]


#: Where several fit, the first is taken.
_PLAIN = [
    _cast("BOOLEAN", "(?i)true|false"),
    _cast("BIGINT", f"[-+]?{_WHOLE}"),
    _cast("HUGEINT", f"[-+]?{_WHOLE}"),
    _cast("DOUBLE", rf"[-+]?({_WHOLE}(\.\d*)?|\.\d+)([eE][-+]?\d+)?", convention="point"),
    *_numbers("point", ".", ","),
    *_numbers("comma", ",", "."),
]
_TIMES = [
    _cast("DATE", _ISO_DAY),
    _cast("TIMESTAMP", f"{_ISO_DAY}([ T]{_CLOCK})?"),
    Notation(
        "TIMESTAMPTZ",
        rf"{_ISO_DAY}([ T]{_CLOCK}(Z| UTC| ?[-+]\d\d(:?\d\d)?)?)?",
        rf"TRY_CAST(regexp_replace({_VALUE}, ' ([-+])', '\1') AS TIMESTAMPTZ)",
    ),
    _cast("TIME", _CLOCK),
    *_dates(r"\d{4}([-/]|\. ?|[년年] ?)\d\d?([-/]|\. ?|[월月] ?)\d\d?[.일日]?", ["%Y %m %d"]),
    *_dates(rf"\d\d?\.?[- /]{_MONTH}\.?[- /]\d{{4}}", ["%d %b %Y", "%d %B %Y"]),
    *_dates(rf"\d\d?-{_MONTH}-\d\d", ["%d %b %y"]),
    *_dates(rf"{_MONTH}\.? \d\d?,? \d{{4}}", ["%b %d %Y", "%B %d %Y"]),
    *_dates(r"\d\d?[-/.]\d\d?[-/.]\d{4}", ["%d %m %Y"], "dmy"),
    *_dates(r"\d\d?[-/]\d\d?[-/]\d{4}", ["%m %d %Y"], "mdy"),
    *_dates(r"\d\d?/\d\d?/\d\d|\d\d[-.]\d\d[-.]\d\d", ["%d %m %y"], "dmy"),
    *_dates(r"\d\d?/\d\d?/\d\d|\d\d-\d\d-\d\d", ["%m %d %y"], "mdy"),
    *_dates(r"\d\d[-/.]\d\d[-/.]\d\d", ["%y %m %d"], "ymd"),
]
DECIMAL_MARKS = ("point", "comma")


def notations(settings: DatasetSettings, *, only_times: bool = False) -> list[Notation]:
    times = _following(settings.date_order, _TIMES)
    return times if only_times else _following(settings.decimal, _PLAIN) + times


def _following(convention: str | None, candidates: list[Notation]) -> list[Notation]:
    return [each for each in candidates if not convention or each.convention in ("", convention)]
