"""The job's consumer. As it starts out, it follows the lines of a file that grows.

For Kafka and its kin, keep the two methods and call the client's own `poll` and `commit` in them.
"""

import os
import time
from pathlib import Path


class Consumer:
    def __init__(self, source: str) -> None:
        self._source = Path(source)
        self._saved = Path(__file__).with_name(
            f".{os.environ['SCHED_JOB'].replace('/', '.')}.offset"
        )
        self._offset = int(self._saved.read_text()) if self._saved.exists() else 0

    def poll(self, timeout_s: float) -> list[object]:
        """The next records, as anything that JSON can hold. With none, wait up to `timeout_s`."""
        with self._source.open("rb") as file:
            file.seek(self._offset)
            lines = [line for line in file.readlines(2**16) if line.endswith(b"\n")]
        if not lines:
            time.sleep(timeout_s)
        self._offset += sum(map(len, lines))
        return [{"line": line.decode().rstrip("\r\n")} for line in lines]

    def commit(self) -> None:
        """All that `poll` has returned is now on disk, and need not come again."""
        draft = self._saved.with_suffix(".tmp")
        draft.write_text(str(self._offset))
        draft.replace(self._saved)
