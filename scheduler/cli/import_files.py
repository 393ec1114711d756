"""What the commands that import lineage from files have in common."""

import glob
import io
import sys
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Protocol, TypeVar

import click

from scheduler.cli import output
from scheduler.core.errors import RefusedError
from scheduler.core.units import counted, listed, printable

if TYPE_CHECKING:
    from scheduler.lineage.inputs import Group, Input

_MOST_GROUPS_SHOWN = 5

files = click.argument(
    "files", metavar="FILE...", nargs=-1, required=True, type=click.Path(allow_dash=True)
)

#: Told what is going on, and how much of how much is done.
Bar = Callable[[str, int, int], None]


class _Report(Protocol):
    @property
    def problem_groups(self) -> Sequence["Group"]: ...
    @property
    def problem_count(self) -> int: ...


R = TypeVar("R", bound=_Report)


def inputs(
    here: Path, names: Sequence[str], suffixes: Collection[str], bar: Bar | None = None
) -> list["Input"]:
    """The files named, and those with one of the suffixes in the folders named."""
    from scheduler.lineage.inputs import Input

    named = _expanded(here, names)
    paths = dict.fromkeys(path for name in named for path in _paths(here, name, suffixes))
    return [
        Input("<stdin>", _standard_input)
        if path is None
        else Input(printable(str(path)), partial(_open, here / path, bar))
        for path in paths
    ]


def _expanded(here: Path, names: Sequence[str]) -> Iterator[str]:
    """With what each pattern matches now. As in a dataset's name, only stars are special."""
    for name in names:
        if "*" not in name or (here / name).exists():
            yield name
            continue
        pattern = "*".join(map(glob.escape, name.split("*")))
        if not (matches := sorted(glob.glob(pattern, root_dir=here, recursive=True))):
            raise RefusedError(f'nothing matches "{printable(name)}". Check the pattern.')
        yield from matches


@contextmanager
def progress(quiet: bool) -> Iterator[Bar]:
    if quiet or not sys.stderr.isatty():
        yield lambda _text, _done, _total: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

    text = TextColumn("{task.description}", markup=False)
    columns = (BarColumn(24), TaskProgressColumn(), TimeElapsedColumn(), text)
    with Progress(*columns, console=Console(stderr=True), transient=True) as shown:
        task = shown.add_task("reading", total=None)
        yield lambda text, done, total: shown.update(
            task, description=text, completed=done, total=total + 1
        )


def conclude(report: R, present: Callable[[R], None], as_json: bool) -> None:
    """Show how an import went, with the first of its problems. Any problem means exit code 1."""
    if as_json:
        output.json(report)
    else:
        present(report)
        _present_problems(report.problem_groups, report.problem_count)
    if report.problem_count:
        raise click.exceptions.Exit(1)


def _present_problems(groups: Sequence["Group"], count: int) -> None:
    shown = groups[:_MOST_GROUPS_SHOWN]
    for group in shown:
        first = group.first
        place = f"{first.file}:{first.line}" if first.line else first.file
        more = f" (and {group.count - 1:,} more like it)" if group.count > 1 else ""
        output.remark(printable(f"{place}: {first.error}{more}"))
    if count > len(shown):
        output.remark(f"{counted(count, 'problem')} in all; --json lists up to 1,000.")


class _Followed(io.FileIO):
    """A file that tells a progress bar how far it has been read."""

    def __init__(self, path: Path, bar: Bar) -> None:
        super().__init__(path)
        self._show = partial(bar, f"reading {printable(path.name)}")
        self._done, self._size = 0, path.stat().st_size

    def readinto(self, buffer: "memoryview", /) -> int:  # type: ignore[override]
        count = super().readinto(buffer) or 0
        self._done += count
        self._show(self._done, self._size)
        return count


def _open(path: Path, bar: Bar | None) -> io.BufferedReader:
    return io.BufferedReader(_Followed(path, bar), 2**16) if bar else path.open("rb")


def _standard_input() -> io.BufferedReader:
    return open(sys.stdin.fileno(), "rb", closefd=False)


def _paths(here: Path, name: str, suffixes: Collection[str]) -> Sequence[Path | None]:
    if name == "-":
        if sys.stdin is None or sys.stdin.isatty():
            raise RefusedError("nothing is piped in. Name a file in place of the -.")
        return [None]
    folder = here / name
    if not folder.exists():
        raise RefusedError(f'there is no file or folder "{printable(name)}". Check the path.')
    if not folder.is_dir():
        return [Path(name)]
    found = [
        Path(name, inner)
        for inner in sorted(path.relative_to(folder) for path in folder.rglob("*"))
        if inner.name.lower().removesuffix(".gz").endswith(tuple(suffixes))
        and not any(part.startswith((".", "~")) for part in inner.parts)
        and not (folder / inner).is_dir()
    ]
    if not found:
        raise RefusedError(
            f'"{printable(name)}" has no file of the kinds {listed(suffixes, 9)}. '
            "Name the files one by one."
        )
    return found
