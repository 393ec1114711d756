"""Operations word their refusals for the command line. The API's callers sent fields instead."""

import re
from collections.abc import Collection

#: A command to type and a user's own text are matched too, so that no flag is found inside them.
_QUOTED_OR_FLAG = re.compile(r'`[^`]*`|"[^"]*"|(?<![\w-])--([a-z][a-z-]*)')


def with_fields(refusal: str, fields: Collection[str]) -> str:
    """Each flag that stands for one of these fields, as that field."""
    return _QUOTED_OR_FLAG.sub(lambda match: _field(match[1] or "", fields) or match[0], refusal)


def _field(flag: str, fields: Collection[str]) -> str | None:
    if flag == "unset" and fields:
        return "null"
    if flag == "user" and "system" in fields:
        return '"system": false'
    if flag.endswith("-column") and "columns" in fields:
        return f'"columns.{flag.removesuffix("-column")}"'
    name = flag.replace("-", "_")
    return f'"{name}"' if name in fields else None
