"""The lines of a crontab. No message quotes a command or a value: either may hold a password."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from scheduler.core import fields
from scheduler.core.cron import parse_cron
from scheduler.core.errors import RefusedError

_VARIABLE = re.compile(r"""(["']?)(?P<name>[^\s="']+)\1[ \t]*=[ \t]*(?P<value>.*)""")
_JOB = re.compile(r"(?P<schedule>@[\w-]+|(?:[^\s=]+\s+){4}[^\s=]+)\s+(?P<rest>\S.*)")

#: A comment that describes nothing, and ends whatever the comments above it were about.
_NO_DESCRIPTION = re.compile(
    r"""([\d*][\d*,/-]*\s+){2}(\S+\s+){3}\S | @(reboot|\w+ly|midnight)\s  # a job, switched off
      | (export\s+)?\w+\s*=                                              # a variable, switched off
      | m(in(ute)?)?\s+h(ours?|r)?\s+(dom|day|mday)\b                    # column headings
      | [|│┌└] | \.-{2,} | (\*\s+){4}\*                                  # a diagram of the columns
      | for\ more\ information\ see\ the\ manual | do\ not\ edit\ this\ file
      | \(.*installed\ on | \(cron(ie)?\ version | !/
    """,
    re.VERBOSE | re.IGNORECASE,
)
_ORNAMENTS = "#=-*~_ \t"


@dataclass(frozen=True)
class Line:
    """A line that schedules something."""

    number: int
    schedule: str
    #: The command, after the user where there is a column for one.
    rest: str
    #: Those set above it.
    variables: Mapping[str, str]
    description: str


@dataclass
class Crontab:
    lines: list[Line] = field(default_factory=list)
    #: Why a line cannot be read, by its number.
    problems: dict[int, str] = field(default_factory=dict)


def parse(text: str) -> Crontab:
    crontab = Crontab()
    variables: dict[str, str] = {}
    comments: list[str] = []
    for number, raw in enumerate(re.split(r"\r\n?|\n", text), start=1):
        line = raw.lstrip()
        if line.startswith("#"):
            comments.append(line.lstrip("#").strip())
            continue
        try:
            if setting := _VARIABLE.fullmatch(line):
                variables = variables | _variable(setting["name"], setting["value"])
            elif line:
                schedule, rest = _schedule_and_rest(line)
                crontab.lines.append(Line(number, schedule, rest, variables, _described(comments)))
        except RefusedError as error:
            crontab.problems[number] = str(error)
        comments = []
    return crontab


def _variable(name: str, written: str) -> dict[str, str]:
    """Cron expands nothing in a value, and a # is part of it."""
    value = written.rstrip(" \t")
    if value.startswith(("'", '"')):
        value, closed, after = value[1:].partition(value[0])
        if after or not closed:
            raise RefusedError(
                f"the value of {name} does not end at its closing quote. "
                "Quote all of it or none, and put any comment on a line of its own."
            )
    return fields.variables({name: value})


def _schedule_and_rest(line: str) -> tuple[str, str]:
    if line[0] not in "0123456789*@":
        raise RefusedError(
            "it is neither a variable nor a job. Write NAME=value (without export), or five time "
            "fields and a command on one line; a comment begins with #."
        )
    if not (job := _JOB.fullmatch(line)):
        raise RefusedError(
            "a time field or the command is missing. Write minute, hour, day of month, month and "
            "weekday, and then the command."
        )
    return parse_cron(job["schedule"]), job["rest"].rstrip(" \t")


def _described(comments: list[str]) -> str:
    """The last paragraph of the comments directly above a line."""
    paragraph: list[str] = []
    for comment in reversed(comments):
        words = " ".join(comment.strip(_ORNAMENTS).split())
        if _NO_DESCRIPTION.match(comment) or (paragraph and not words):
            break
        if words:
            paragraph.insert(0, words)
    # A comment in another encoding is no reason to leave its job behind.
    return " ".join(paragraph).encode(errors="replace").decode()
