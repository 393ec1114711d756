"""Operations word their advice for the command line. The API's callers sent fields instead."""

import re
from collections.abc import Collection
from typing import Any

import msgspec

#: A command to type and a user's own text are matched too, so that no flag is found inside them.
_QUOTED_OR_FLAG = re.compile(r'`[^`]*`|"[^"]*"|(?<![\w-])(--[a-z][a-z-]*|-I\b)')


def with_fields(advice: str, fields: Collection[str]) -> str:
    """Each flag that stands for one of these fields, as that field."""
    return _QUOTED_OR_FLAG.sub(lambda match: _field(match[1] or "", fields) or match[0], advice)


def report_with_fields(report: object, fields: Collection[str]) -> dict[str, Any]:
    """The same for the notes and problems of an import. Names and data stay as they are."""
    plain: dict[str, Any] = msgspec.to_builtins(report)
    if "notes" in plain:
        plain["notes"] = [with_fields(note, fields) for note in plain["notes"]]
    firsts = (group["first"] for group in plain.get("problem_groups", ()))
    for problem in (*plain.get("problems", ()), *firsts):
        problem["error"] = with_fields(problem["error"], fields)
    return plain


def _field(typed: str, fields: Collection[str]) -> str | None:
    flag = "include" if typed == "-I" else typed.removeprefix("--")
    if flag == "unset" and fields:
        return "null"
    if flag == "user" and "system" in fields:
        return '"system": false'
    if flag.endswith("-column") and "columns" in fields:
        return f'"columns.{flag.removesuffix("-column")}"'
    name = flag.replace("-", "_")
    return f'"{name}"' if name in fields else None
