"""Operations word their refusals for the command line. The API's callers sent fields instead."""

import re
from collections.abc import Collection

#: A command to type and a user's own text are matched too, so that no flag is found inside them.
_QUOTED_OR_FLAG = re.compile(r'`[^`]*`|"[^"]*"|(?<![\w-])--([a-z][a-z-]*)')
#: The flags that are not spelled like their field: that field, and what to write.
_SPELLED_OTHERWISE = {
    "unset": ("name", "null"),
    "user": ("system", '"system": false'),
    "text-column": ("columns", '"columns": {"text": …}'),
    "time-column": ("columns", '"columns": {"time": …}'),
}


def with_fields(refusal: str, fields: Collection[str]) -> str:
    """Each flag that stands for one of these fields, as that field."""

    def respelled(match: re.Match[str]) -> str:
        flag = match[1] or ""
        name = flag.replace("-", "_")
        field, spelling = _SPELLED_OTHERWISE.get(flag, (name, f'"{name}"'))
        return spelling if field in fields else match[0]

    return _QUOTED_OR_FLAG.sub(respelled, refusal)
