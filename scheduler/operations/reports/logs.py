"""What a run printed: whole, by the page, searched, or summed up in marks."""

import codecs
import re
from collections.abc import Iterator
from datetime import datetime
from itertools import islice

from msgspec import Struct

from scheduler.core.errors import RefusedError
from scheduler.execution.logs.lines import BLOCK_BYTES, Line, line_start, lines_after, lines_before
from scheduler.execution.logs.marks import marks_of
from scheduler.execution.logs.reader import Log, Stretch
from scheduler.execution.logs.search import Errors, Text, find_line
from scheduler.execution.logs.text import Level, level_of, style_after
from scheduler.execution.logs.view import LogView
from scheduler.operations.access import needs
from scheduler.operations.pruning import horizon
from scheduler.operations.steering.following import record_ended_runs
from scheduler.operations.workspace import Workspace
from scheduler.store import history
from scheduler.store.history import RunSpan, moment

MOST_PAGE_BYTES = 128 * 1024
_LONGEST_MARK = 300
_LONGEST_FILE_STEM = 100


class LogLine(Struct, frozen=True, omit_defaults=True, gc=False):
    offset: int
    at: datetime
    #: With the terminal's codes, and without the line's ending.
    text: str
    level: Level = "info"
    #: No newline follows: the next line is the rest of it, or the log ends here for now.
    unfinished: bool = False
    #: This stands for bytes that were left out.
    gap: bool = False


class LogPage(Struct, frozen=True):
    lines: list[LogLine]
    start: int
    end: int
    #: The codes for colour that are in effect where it starts.
    style: str
    #: Of the whole output so far, with its gaps.
    size_bytes: int
    #: Each from one offset to another.
    gaps: list[tuple[int, int]]
    running: bool


class Match(Struct, frozen=True):
    #: Of the line that was found, if any.
    offset: int | None
    #: The offset to go on from, if time ran out first.
    resume: int | None


class Mark(Struct, frozen=True):
    at: datetime
    offset: int
    lines: int
    level: Level
    text: str


class Marks(Struct, frozen=True):
    marks: list[Mark]
    #: Only parts were read, so `lines` is an estimate and an error may be missed.
    sampled: bool


@needs("operator")
def stretch(
    workspace: Workspace, run_id: int, offset: int, last: int | None, *, by_line: bool
) -> Stretch:
    # Asked first: the log of a run that had ended by then is whole.
    log, run = _find(workspace, run_id)
    return log.stretch(offset, last, by_line=by_line, running=run.ended_at is None)


@needs("operator")
def page(
    workspace: Workspace, run_id: int, offset: int | None, before: int | None, limit: int
) -> LogPage:
    """From the line that holds `offset`, or up to the one that holds `before`, or the tail."""
    if offset is not None and before is not None:
        raise RefusedError("offset reads forwards, and before backwards. Give one of them.")
    log, run = _find(workspace, run_id)
    running = run.ended_at is None
    with log.view() as view:
        if offset is not None:
            place = line_start(view, offset)
            lines = _pageful(lines_after(view, place), limit)
        else:
            is_tail = before is None or before >= view.end
            place = view.end if is_tail else line_start(view, before or 0)
            lines = _pageful(lines_before(view, place), limit)[::-1]
        start, end = (lines[0].start, lines[-1].end) if lines else (place, place)
        return LogPage(
            [_shown(line, may_grow=running and line.end == view.end) for line in lines],
            *(start, end, _style_at(view, start), view.end),
            gaps=[(span.start, span.end) for span in view.spans if span.is_gap],
            running=running,
        )


@needs("operator")
def search(
    workspace: Workspace, run_id: int, text: str | None, offset: int | None, *, backwards: bool
) -> Match:
    """Without a text, it looks for an error."""
    wanted = Errors() if text is None else Text(text)
    with _find(workspace, run_id)[0].view() as view:
        if offset is None:
            offset = view.end if backwards else 0
        return Match(*find_line(view, wanted, offset, backwards=backwards))


@needs("operator")
def marks(workspace: Workspace, run_id: int, count: int) -> Marks:
    with _find(workspace, run_id)[0].view() as view:
        found = marks_of(view, count)
    return Marks(
        [Mark(moment(s.at), s.offset, s.lines, s.level, s.text[:_LONGEST_MARK]) for s in found],
        sampled=any(each.sampled for each in found),
    )


@needs("operator")
def download(workspace: Workspace, run_id: int) -> tuple[str, Iterator[bytes]]:
    """A file name of nothing but letters, digits, dashes and its suffix, and the content."""
    log, run = _find(workspace, run_id)
    words = re.findall(r"\w+", f"{run.job} {run.partition or ''}")
    stem = "-".join(words).encode()[:_LONGEST_FILE_STEM].decode(errors="ignore")
    return f"{stem or 'run'}-{run.id}.log", log.chunks()


def _spans(workspace: Workspace, run_id: int) -> list[RunSpan]:
    record_ended_runs(workspace)
    with workspace.store.read() as connection:
        return history.spans(connection, [run_id])


def _find(workspace: Workspace, run_id: int) -> tuple[Log, RunSpan]:
    for run in _spans(workspace, run_id):
        if not (log := Log(workspace.state_dir, run_id)).exists():
            horizon.refuse_if_log_was_pruned(workspace, run)
        return log, run
    raise horizon.missing_run(workspace, run_id)


def _pageful(lines: Iterator[Line], limit: int) -> list[Line]:
    taken, size_bytes = [], 0
    for line in islice(lines, limit):
        if (size_bytes := size_bytes + len(line.data)) > MOST_PAGE_BYTES:
            break
        taken.append(line)
    return taken


def _style_at(view: LogView, offset: int) -> str:
    earliest = max(view.span_at(offset).start, offset - BLOCK_BYTES)
    return style_after(view.read(earliest, offset))


def _shown(line: Line, *, may_grow: bool) -> LogLine:
    # Half a character at the end is left for later, if the rest may yet come.
    text, _ = codecs.utf_8_decode(line.data.rstrip(b"\r\n"), "replace", not may_grow)
    unfinished = not line.data.endswith(b"\n")
    at = moment(line.began_at)
    return LogLine(line.start, at, text, level_of(line.data), unfinished, line.is_gap)
