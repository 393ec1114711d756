"""Invented logs, stored as the keeper would have stored them."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from random import Random

from benchmarks.history import words
from benchmarks.history.company import Sketch
from scheduler.execution.logs.files import TIME_NOTE, LogFiles

_INFO, _WARNING, _ERROR = "\x1b[32mINFO\x1b[0m ", "\x1b[33mWARN\x1b[0m ", "\x1b[1;31mERROR\x1b[0m"
_TRACEBACK = """\
Traceback (most recent call last):
  File "etl/{name}.py", line 84, in <module>
    main()
  File "etl/{name}.py", line 61, in main
    target.merge(batch, on="id")
  File "etl/warehouse/tables.py", line 212, in merge
    cursor.execute(statement, rows)
{error}"""


@dataclass(frozen=True)
class Transcript:
    run_id: int
    job: Sketch
    started_at: float
    ended_at: float
    rows: int
    error: str | None

    @property
    def rows_written(self) -> int:
        return self.rows * 97 // 100


def write_log(state_dir: Path, run: Transcript) -> None:
    files, text, notes = LogFiles(str(state_dir), run.run_id), b"", b""
    for progress, line in _lines(run, Random(run.run_id)):
        at = run.started_at + progress * (run.ended_at - run.started_at)
        notes += TIME_NOTE.pack(len(text), at)
        text += f"{line}\n".encode()
    log = Path(files.segment(0))
    log.parent.mkdir(parents=True, exist_ok=True)
    log.write_bytes(text)
    os.utime(log, (run.ended_at, run.ended_at))
    Path(files.times(0)).write_bytes(notes)


def _lines(run: Transcript, random: Random) -> Iterator[tuple[float, str]]:
    """Each with how far through the run it was printed."""
    yield 0, f"{_INFO} starting \x1b[1m{run.job.name}\x1b[0m"
    for name in run.job.inputs:
        yield 0.02, f"{_INFO} reading \x1b[36m{name}\x1b[0m"
    batches = random.randint(4, 24)
    done = random.randint(2, batches - 1) if run.error else batches
    for batch in range(1, done + 1):
        progress = 0.05 + 0.9 * (batch - random.uniform(0, 0.7)) / done
        rows = run.rows * batch // batches
        yield progress, f"{_INFO} batch {batch}/{batches} \x1b[2m{rows:,} rows so far\x1b[0m"
        if random.random() < 0.06:
            warning = random.choice(words.WARNINGS).format(n=random.randint(2, 400))
            yield progress, f"{_WARNING} {warning}"
    if run.error:
        yield 0.98, f"{_ERROR} batch {done + 1}/{batches} failed, and is rolled back"
        yield 0.99, _TRACEBACK.format(name=run.job.name, error=run.error)
    else:
        yield 0.99, f"{_INFO} wrote {run.rows_written:,} rows to \x1b[36m{run.job.output}\x1b[0m"
