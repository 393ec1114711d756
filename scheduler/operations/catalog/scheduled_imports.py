"""Making an import an ordinary job, which gives the same command at its cron times."""

import re
import shlex
from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeVar

from xxhash import xxh32_hexdigest

from scheduler.core.errors import RefusedError
from scheduler.core.units import printable
from scheduler.execution.environment import OWN_SCHED
from scheduler.operations.access import needs
from scheduler.operations.definitions import defining
from scheduler.operations.definitions.drafts import Change, Draft
from scheduler.operations.paths import Folder
from scheduler.operations.workspace import Workspace

T = TypeVar("T")

_STREAM = re.compile(r"-|/dev/(stdin|fd/\d+)|/proc/self/fd/\d+")
_LONGEST_SUBJECT = 80


class Argument(NamedTuple):
    #: Empty for an operand.
    flag: str
    #: None for a switch.
    value: str | None
    is_path: bool = False


class Import(NamedTuple):
    """What follows `sched import`."""

    kind: str
    arguments: Sequence[Argument]
    #: The one that it opens. The job is given its URL, even if a variable in that is withheld.
    connection: str | None = None


@needs("admin")
def schedule(
    workspace: Workspace, what: Import, cron: str, name: str | None, *, dry_run: bool
) -> Change:
    return defining.submit(workspace, _job(workspace, what, cron, name), dry_run=dry_run)[0]


def now_and_again(
    run: Callable[[], T], scheduling: Callable[..., Change], *, dry_run: bool
) -> tuple[T, Change]:
    """If either the import or its job is refused, neither has changed anything."""
    scheduling(dry_run=True)
    return run(), scheduling(dry_run=dry_run)


def _job(workspace: Workspace, what: Import, cron: str, name: str | None) -> Draft:
    """A job of that name keeps its other fields, such as retries that someone gave it."""
    folder = Folder(str(workspace.here), str(workspace.root))
    arguments = [_lasting(each, folder) for each in what.arguments]
    if not (operands := [each for each in arguments if not each.flag]):
        raise RefusedError("there is nothing to import. Name a file or a connection.")
    name = name or f"import/{what.kind}-{_subject(operands, folder)}"
    values = {
        "command": f"{OWN_SCHED} import {what.kind} {shlex.join(_words(arguments))}",
        "cron": cron,
        "cwd": ".",
        "connection": what.connection,
    }
    if not (exists := name in workspace.definitions().jobs):
        values["description"] = f"Keeps the catalog up to date with `sched import {what.kind}`."
    return Draft(jobs=[defining.from_flags(workspace, "job", name, values, amends=exists)])


def _lasting(argument: Argument, folder: Folder) -> Argument:
    """With a path that still leads there once the workspace has moved."""
    if not argument.is_path or argument.value is None:
        return argument
    if _STREAM.fullmatch(argument.value):
        raise RefusedError(
            f'--cron: "{printable(argument.value)}" is standard input or a pipe, which a job '
            "cannot read again. Name a file or a folder."
        )
    return argument._replace(value=folder.spell_path(folder.path(argument.value)))


def _subject(operands: Sequence[Argument], folder: Folder) -> str:
    """The same from any folder, so that giving an import again finds its job."""
    texts = sorted({folder.path(o.value or "") if o.is_path else o.value or "" for o in operands})
    plain = "-".join(re.findall(r"\w+", texts[0])) or "all"
    if len(texts) == 1 and len(plain) <= _LONGEST_SUBJECT:
        return plain
    return f"{plain[:_LONGEST_SUBJECT]}-{xxh32_hexdigest(shlex.join(texts).encode())[:6]}"


def _words(arguments: Sequence[Argument]) -> list[str]:
    operands = [each.value or "" for each in arguments if not each.flag]
    pairs = ((each.flag, each.value) for each in arguments if each.flag)
    flags = [word for pair in pairs for word in pair if word is not None]
    if any(operand.startswith("-") for operand in operands):
        return [*flags, "--", *operands]
    return [*operands, *flags]
