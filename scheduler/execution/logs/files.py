"""Where a run's log lies, under `.sched/logs/<ID // 1000>/`.

    ID.log              the head: the first half of the size limit
    ID.tail/OFFSET.log  the newest segments of the rest, named by their place in the whole output
    *.times             beside a segment: when its bytes arrived

A segment written in one burst has no times file, because its modification time says as much.
"""

import os
import struct
from contextlib import suppress

RUNS_A_FOLDER = 1000
TIME_NOTE = struct.Struct("<Qd")  # From this offset in the whole output on, this epoch time.


class LogFiles:
    def __init__(self, state_dir: str, run_id: int) -> None:
        self._stem = f"{state_dir}/logs/{run_id // RUNS_A_FOLDER}/{run_id}"

    def segment(self, start: int) -> str:
        return f"{self._segment_stem(start)}.log"

    def times(self, start: int) -> str:
        return f"{self._segment_stem(start)}.times"

    def starts(self) -> list[int]:
        """The offsets at which the existing segments start, in order."""
        try:
            names = os.listdir(f"{self._stem}.tail")
        except FileNotFoundError:
            names = []
        stems = (name.removesuffix(".log") for name in names)
        tail = sorted(int(stem) for stem in stems if stem.isdecimal())
        return [0, *tail] if os.path.exists(self.segment(0)) else tail

    def remove_segment(self, start: int) -> None:
        for path in (self.segment(start), self.times(start)):
            with suppress(FileNotFoundError):
                os.unlink(path)

    def remove(self) -> None:
        for start in self.starts():
            self.remove_segment(start)
        with suppress(OSError):
            os.rmdir(f"{self._stem}.tail")

    def _segment_stem(self, start: int) -> str:
        return f"{self._stem}.tail/{start}" if start else self._stem
