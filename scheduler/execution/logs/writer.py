"""Writing a log that keeps its head and its tail within a size limit."""

import os
import time
from contextlib import suppress

from scheduler.execution.logs.files import TIME_NOTE, LogFiles

NOTE_INTERVAL_S = 0.1
TAIL_SEGMENTS = 4


class LogWriter:
    """Never fails: what the disk refuses becomes a gap, like what the limit leaves out."""

    def __init__(self, files: LogFiles, limit_bytes: int) -> None:
        self._files = files
        self._head_bytes = max(1, limit_bytes // 2)
        self._segment_bytes = max(1, self._head_bytes // TAIL_SEGMENTS)
        self._tail_bytes = self._segment_bytes * TAIL_SEGMENTS
        self._offset = self._shared_offset = 0
        self._open: _Segment | None = None
        self._closed_tail: list[_Segment] = []

    def write(self, data: bytes) -> None:
        end = self._offset + len(data)
        try:
            while self._offset < end:
                if self._offset >= self._head_bytes and end - self._offset > self._tail_bytes:
                    self.close()
                    self._offset = end - self._tail_bytes  # The rest would be rotated out at once.
                segment = self._open or self._open_segment()
                self._offset += segment.append(data[self._offset - end :])
                if segment.is_full:
                    self.close()
        except OSError:
            self.close()
            self._offset = end

    def share(self) -> None:
        """Let other machines see what is written. NFS sends it when any descriptor is closed."""
        if self._open and self._shared_offset != self._offset:
            self._shared_offset = self._offset
            with suppress(OSError):
                os.close(os.dup(self._open.fd))

    def close(self) -> None:
        """End the current segment. A later write starts another."""
        segment, self._open = self._open, None
        if segment is None:
            return
        with suppress(OSError):
            os.close(segment.fd)
            if segment.size_bytes == 0:
                self._files.remove_segment(segment.start)
        if segment.start and segment.size_bytes:
            self._closed_tail.append(segment)

    def _open_segment(self) -> "_Segment":
        kept_bytes = sum(segment.size_bytes for segment in self._closed_tail)
        while kept_bytes + self._segment_bytes > self._tail_bytes:
            oldest = self._closed_tail.pop(0)
            kept_bytes -= oldest.size_bytes
            self._files.remove_segment(oldest.start)
        capacity_bytes = self._segment_bytes if self._offset else self._head_bytes
        self._open = _Segment(self._files, self._offset, capacity_bytes)
        return self._open


class _Segment:
    def __init__(self, files: LogFiles, start: int, capacity_bytes: int) -> None:
        self.start = start
        self.size_bytes = 0
        self._files = files
        self._capacity_bytes = capacity_bytes
        self._noted_at = time.time()
        self._unwritten_notes = TIME_NOTE.pack(start, self._noted_at)
        self.fd = self._create()

    @property
    def is_full(self) -> bool:
        return self.size_bytes >= self._capacity_bytes

    def append(self, data: bytes) -> int:
        """Write what fits, and return how many bytes that was."""
        self._note_time()  # First, so that a follower never reads bytes before their time.
        written_bytes = os.write(self.fd, data[: self._capacity_bytes - self.size_bytes])
        self.size_bytes += written_bytes
        return written_bytes

    def _note_time(self) -> None:
        now = time.time()
        if abs(now - self._noted_at) < NOTE_INTERVAL_S:
            return
        self._noted_at = now
        notes = self._unwritten_notes + TIME_NOTE.pack(self.start + self.size_bytes, now)
        self._unwritten_notes = b""
        with open(self._files.times(self.start), "ab") as file:
            file.write(notes)

    def _create(self) -> int:
        path = self._files.segment(self.start)
        flags = os.O_WRONLY | os.O_CREAT | os.O_EXCL
        try:
            return os.open(path, flags, 0o666)
        except FileNotFoundError:
            os.makedirs(os.path.dirname(path), exist_ok=True)
        except FileExistsError:
            self._files.remove()  # A power cut took the start record, and the run began again.
        return os.open(path, flags, 0o666)
