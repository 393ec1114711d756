"""Reading a run's log, finished or still growing, in bounded memory."""

import io
import os
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from scheduler.execution.log_files import TIME_NOTE, LogFiles

CHUNK_BYTES = 64 * 1024
LINE_LIMIT_BYTES = 1024 * 1024
TAIL_LIMIT_BYTES = 256 * 1024
FOLLOW_INTERVAL_S = 0.05


class Log:
    """What a command printed. Where bytes were left out, one line says how many."""

    def __init__(self, state_dir: Path, run_id: int) -> None:
        self._files = LogFiles(os.fspath(state_dir), run_id)

    def chunks(self, follow_while: Callable[[], bool] | None = None) -> Iterator[bytes]:
        """The whole log, and what is added to it for as long as `follow_while` is true."""
        for piece in self._pieces(follow_while):
            yield piece.data

    def timed_lines(
        self, follow_while: Callable[[], bool] | None = None
    ) -> Iterator[tuple[float, bytes]]:
        """Each line, with its newline, and the time when it began. A huge line comes in parts."""
        line = bytearray()
        began_at = 0.0
        for piece in self._pieces(follow_while):
            for part in io.BytesIO(piece.data):
                if not line:
                    began_at = piece.written_at
                line += part
                if line.endswith(b"\n") or len(line) >= LINE_LIMIT_BYTES:
                    yield began_at, bytes(line)
                    line.clear()
        if line:
            yield began_at, bytes(line)

    def tail(self, lines: int) -> list[str]:
        """The last lines, without their endings; fewer if they are very long."""
        start, offset = self._tail_position()
        data = bytearray()
        for piece in _Cursor(self._files, start, offset).read_on():
            data += piece.data
            if len(data) > 2 * TAIL_LIMIT_BYTES:
                break  # The command writes faster than this reads.
        found = data.removesuffix(b"\n").split(b"\n") if data and lines > 0 else []
        if offset and len(found) > 1:
            del found[0]  # It was entered in the middle.
        return [line.removesuffix(b"\r").decode(errors="replace") for line in found[-lines:]]

    def delete(self) -> None:
        self._files.remove()

    def _pieces(self, follow_while: Callable[[], bool] | None) -> Iterator["_Piece"]:
        cursor = _Cursor(self._files)
        while follow_while is not None and follow_while():
            yield from cursor.read_on()
            time.sleep(FOLLOW_INTERVAL_S)
        yield from cursor.read_on()

    def _tail_position(self) -> tuple[int, int]:
        """The segment and the offset at which the last `TAIL_LIMIT_BYTES` begin."""
        wanted_bytes = TAIL_LIMIT_BYTES
        for start in reversed(self._files.starts()):
            with suppress(FileNotFoundError):
                wanted_bytes -= os.path.getsize(self._files.segment(start))
            if wanted_bytes <= 0:
                return start, start - wanted_bytes
        return 0, 0


class _Piece(NamedTuple):
    written_at: float
    data: bytes


class _Cursor:
    """A place in a log whose segments come and go while it is read."""

    def __init__(self, files: LogFiles, start: int = 0, offset: int = 0) -> None:
        self._files = files
        self._start = start
        self._offset = offset
        self._times = _Times(files.times(start))
        self._unreported_gap_bytes = 0
        self._at_line_start = True

    def read_on(self) -> Iterator[_Piece]:
        """Everything up to the present end, without chasing a writer that is faster."""
        last_start = max(self._files.starts(), default=0)
        while True:
            # Listed before reading: a segment is complete once it has a successor.
            successor = next((s for s in self._files.starts() if s > self._start), None)
            yield from self._read_segment()
            if successor is None or self._start >= last_start:
                return
            self._unreported_gap_bytes += successor - self._offset
            self._start = self._offset = successor
            self._times = _Times(self._files.times(successor))

    def _read_segment(self) -> Iterator[_Piece]:
        with suppress(FileNotFoundError), open(self._files.segment(self._start), "rb") as file:
            file.seek(self._offset - self._start)
            while data := file.read(CHUNK_BYTES):
                modified_at = os.fstat(file.fileno()).st_mtime
                for piece in self._times.split(data, self._offset, modified_at):
                    if self._unreported_gap_bytes:
                        yield _Piece(piece.written_at, self._report_gap())
                    yield piece
                self._offset += len(data)
                self._at_line_start = data.endswith(b"\n")

    def _report_gap(self) -> bytes:
        notice = f"[sched: {self._unreported_gap_bytes:,} bytes left out]\n".encode()
        self._unreported_gap_bytes = 0
        return notice if self._at_line_start else b"\n" + notice


class _Times:
    """One segment's time notes, read in step with its bytes."""

    def __init__(self, path: str) -> None:
        self._path = path
        self._used_bytes = 0
        self._current: float | None = None

    def split(self, data: bytes, offset: int, modified_at: float) -> Iterator[_Piece]:
        """Cut the bytes found at `offset` wherever their time changes."""
        position = 0
        for noted_offset, noted_at in self._notes_before(offset + len(data)):
            if (cut := noted_offset - offset) > position:
                yield _Piece(self._current or modified_at, data[position:cut])
                position = cut
            self._current = noted_at
        yield _Piece(self._current or modified_at, data[position:])

    def _notes_before(self, end: int) -> Iterator[tuple[int, float]]:
        with suppress(FileNotFoundError), open(self._path, "rb") as file:
            file.seek(self._used_bytes)
            while len(note := file.read(TIME_NOTE.size)) == TIME_NOTE.size:
                offset, noted_at = TIME_NOTE.unpack(note)
                if offset >= end:
                    return
                self._used_bytes += len(note)
                yield offset, noted_at
