"""Reading a rule."""

import re
import warnings
from collections.abc import Callable
from datetime import datetime
from decimal import Decimal
from typing import NamedTuple

from scheduler.catalog.checks import rules as r
from scheduler.catalog.checks.arguments import Argument, arguments_in, mistake
from scheduler.core.errors import RefusedError, nearest

MOST_ARGUMENTS = 1000

_HEAD = re.compile(r"([\w -]*+)([(:]?)")
_ESCAPE_OR_CLASS = re.compile(r"(\\[1-9bBZ])|\\.|\[\^?\]?(?:\\.|[^\]\\])*+\]|(\(\?<?[=!])")
_WRITES = re.compile(r"(insert|update|delete|merge|create|alter|drop|truncate|copy)\b", re.I)
#: What other tools call them.
_OTHER_NAMES = {
    **dict.fromkeys(("accepted_values", "in", "in_set", "enum"), "one_of"),
    **dict.fromkeys(("regex", "like", "pattern"), "matches"),
    **dict.fromkeys(("relationships", "foreign_key"), "references"),
    **dict.fromkeys(("range", "min", "max"), "between"),
}


class _Form(NamedTuple):
    example: str
    least: int
    most: int
    read: Callable[..., r.Rule]


def parse_rule(written: str) -> r.Rule:
    rule = written.strip()
    head = _HEAD.match(rule)
    assert head
    name, opener = head[1].strip().lower(), head[2]
    if name in ("sql", "shell"):
        return _code(name, rule[head.end() :].strip() if opener == ":" else "")
    if name not in _FORMS:
        raise _unknown(name or rule[:40])
    form = _FORMS[name]
    if opener != "(":
        raise mistake(rule, head.end(1), f"a ( belongs here. Write it like {form.example}.")
    arguments = arguments_in(rule, head.end())
    if len(arguments) > MOST_ARGUMENTS:
        raise RefusedError(f"it has over {MOST_ARGUMENTS:,} arguments. Use references() instead.")
    if len(arguments) > form.most:
        raise arguments[form.most].refusal(f"this is one too many. Write it like {form.example}.")
    if len(arguments) < form.least:
        raise mistake(rule, len(rule) - 1, f"something is missing. Write it like {form.example}.")
    return form.read(*arguments)


def _unknown(name: str) -> RefusedError:
    names = [*_FORMS, "sql:", "shell:"]
    meant = "sql:" if name.startswith(("select", "with")) else _OTHER_NAMES.get(name, name)
    remedy = nearest(meant, names, f"The rules are {', '.join(names)}.")
    return RefusedError(f'there is no rule "{name[:40]}". {remedy}')


def _code(name: str, code: str) -> r.Rule:
    if not code:
        example = "SELECT * FROM this WHERE paid < 0" if name == "sql" else "./valid.sh"
        raise RefusedError(f"write a colon and then the code, like `{name}: {example}`.")
    if name == "sql" and _WRITES.match(code):
        raise RefusedError("a check only reads. Write a SELECT that returns the violations.")
    return r.Sql(code.rstrip("; \n")) if name == "sql" else r.Shell(code)


def _columns(arguments: tuple[Argument, ...]) -> tuple[r.Column, ...]:
    return tuple(dict.fromkeys(each.column() for each in arguments))


def _between(column: Argument, first: Argument, last: Argument) -> r.Rule:
    low, high = (None if each.is_open else _bound(each) for each in (first, last))
    if not (low or high):
        raise first.refusal("both ends are open, so it could never fail. Give at least one.")
    if low and high and low.kind != high.kind and not (low.is_quoted and high.is_quoted):
        raise last.refusal(f"{low} is a {low.kind}, but {high} is not. Give two of one kind.")
    if low and high and _is_above(low, high):
        raise first.refusal(f"{low} is above {high}. Put the lower bound first.")
    return r.Between(column.column(), low, high)


def _bound(argument: Argument) -> r.Value:
    value = argument.value()
    looks_like_date = re.match(r"\d{1,4}([-/.])\d{1,2}\1\d{1,4}\b", value.text)
    if value.kind == "text" and (looks_like_date or not value.is_quoted):
        raise argument.refusal(
            f"{argument.written} is neither a number nor a date. Write it like -1.5 or 2027-01-04, "
            "and put quotes around text."
        )
    if isinstance(value.time, datetime) and value.time.tzinfo:
        raise argument.refusal("write the time in UTC, without an offset.")
    return value


def _is_above(low: r.Value, high: r.Value) -> bool:
    if low.number is not None and high.number is not None:
        return low.number > high.number
    if low.time and high.time:
        return str(low.time)[: len(str(high.time))] > str(high.time)
    return low.text > high.text


def _matches(column: Argument, pattern: Argument) -> r.Rule:
    text = pattern.text()
    try:
        with warnings.catch_warnings(action="error"):
            re.compile(text, re.ASCII)
    except (re.error, FutureWarning, OverflowError, RecursionError, ValueError) as error:
        raise pattern.refusal(f"that is not a regular expression: {error}.") from None
    if odd := [a or b for a, b in _ESCAPE_OR_CLASS.findall(text) if a or b]:
        raise pattern.refusal(
            f"databases disagree on {odd[0]} in a pattern. Do without it, or use `sql: SELECT …`."
        )
    return r.Matches(column.column(), text)


def _row_count(first: Argument, last: Argument) -> r.Rule:
    least, most = (None if each.is_open else _count(each) for each in (first, last))
    if least is None and most is None:
        raise first.refusal("both ends are open, so it could never fail. Give at least one.")
    if least is not None and most is not None and least > most:
        raise first.refusal(f"{least} is above {most}. Put the lower bound first.")
    return r.RowCount(least, most)


def _count(argument: Argument) -> int:
    if not re.fullmatch(r"[0-9](_?[0-9]){0,17}", argument.written):
        raise argument.refusal("a number of rows belongs here. Write it like 1000000.")
    return int(argument.written)


def _row_count_change(share: Argument) -> r.Rule:
    if not (match := re.fullmatch(r"([0-9]{1,9}(?:\.[0-9]{1,9})?)\s*%", share.written)):
        raise share.refusal("a percentage belongs here. Write it like 30%.")
    return r.RowCountChange(Decimal(match[1]))


_FORMS = {
    "not_null": _Form("not_null(id)", 1, MOST_ARGUMENTS, lambda *a: r.NotNull(_columns(a))),
    "unique": _Form("unique(id)", 1, MOST_ARGUMENTS, lambda *a: r.Unique(_columns(a))),
    "between": _Form("between(age, 0, 120), or between(age, 0, null)", 3, 3, _between),
    "one_of": _Form(
        "one_of(state, 'open', 'paid')",
        2,
        MOST_ARGUMENTS,
        lambda column, *values: r.OneOf(column.column(), tuple(v.value() for v in values)),
    ),
    "matches": _Form("matches(code, '[A-Z]{2,3}')", 2, 2, _matches),
    "row_count": _Form("row_count(1, 1000000), or row_count(1, null)", 2, 2, _row_count),
    "row_count_change": _Form("row_count_change(30%)", 1, 1, _row_count_change),
    "references": _Form(
        "references(user_id, users.csv, id)",
        3,
        3,
        lambda column, dataset, key: r.References(column.column(), dataset.text(), key.column()),
    ),
    "schema_compatible": _Form("schema_compatible()", 0, 0, r.SchemaCompatible),
}
