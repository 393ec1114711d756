"""Whose jobs a crontab holds: one user's, or those of the users in its sixth column."""

import pwd
import re
import shutil
from collections.abc import Sequence
from pathlib import Path

from scheduler.core.errors import RefusedError
from scheduler.operations.cron.crontab_commands import CRON_PATH, is_interpreter, is_preparation
from scheduler.operations.cron.crontab_lines import Line

_USER_AND_COMMAND = re.compile(r"([A-Za-z_][\w.@-]*\$?)\s+(\S.*)")
#: An option, a redirection or an operator: what follows a program, and never begins a command.
_ARGUMENT = re.compile(r"[-|&;]|\d?[<>]")


def has_user_column(path: Path | None, lines: Sequence[Line]) -> bool:
    """Refuses to guess where the lines leave a doubt."""
    if path and (path.parent.name == "cron.d" or path.parts[-2:] == ("etc", "crontab")):
        return True
    if not lines or spool_owner(path):
        return False
    first_line_by_verdict = {_begins_with_user(line): line.number for line in reversed(lines)}
    verdicts = first_line_by_verdict.keys() - {None}
    if len(verdicts) == 1:
        return True in verdicts
    if verdicts:
        with_user, without = first_line_by_verdict[True], first_line_by_verdict[False]
        doubt = f"line {with_user} seems to name a user before its command, but not line {without}"
    else:
        doubt = f"on line {lines[0].number}, the word after the times may be a user or a program"
    raise RefusedError(f"{doubt}. Pass --system if the lines name users, or --user if they do not.")


def spool_owner(path: Path | None) -> str | None:
    """The user whose installed crontab this is: cron names the file after them."""
    in_spool = path and re.search(r"/spool/cron(/crontabs|/tabs)?$", str(path.parent))
    return path.name if path and in_spool else None


def split_user(rest: str) -> tuple[str, str]:
    columns = _USER_AND_COMMAND.fullmatch(rest)
    if not columns:
        raise RefusedError(
            "a system crontab has a user and then a command after the times. "
            "Add what is missing, or pass --user if no line names a user."
        )
    return columns[1], columns[2]


def home_of(user: str) -> str | None:
    """None if this machine has no such user."""
    try:
        return pwd.getpwnam(user).pw_dir
    except KeyError:
        return None


def _begins_with_user(line: Line) -> bool | None:
    """None where it could be read either way."""
    columns = _USER_AND_COMMAND.fullmatch(line.rest)
    if not columns:
        return False
    word, rest = columns.groups()
    if word == "root":
        return True
    if _ARGUMENT.match(rest):
        return False
    search_path = line.variables.get("PATH", CRON_PATH)
    is_known = is_interpreter(word) or is_preparation(word) or word in ("exec", "time")
    is_program = is_known or shutil.which(word, path=search_path) is not None
    if home_of(word) is not None:
        return None if is_program else True  # mail, sync and mysql are both
    # The crontab may come from a machine with other users.
    return None if not is_program and "." not in word and rest.startswith(("/", "cd ")) else False
