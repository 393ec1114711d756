"""Publishes what the job's consumer polls, a file to a batch, until it is told to stop.

A batch is on disk before it is committed, so a crash may repeat records but never loses one.
"""

import json
import math
import os
import re
import signal
import subprocess
import threading
import time
from pathlib import Path
from typing import Any

import job_context as job

POLL_S = 0.5


def main() -> None:
    stopping = threading.Event()
    signal.signal(signal.SIGTERM, lambda *_: stopping.set())
    folder = Path(job.only_output())
    consumer = job.from_script("Consumer")(job.setting("source"))
    total = 0
    while not stopping.is_set():
        if batch := next_batch(consumer, stopping):
            write(batch, folder)
            # Before the commit: should it fail, the batch comes again and is announced then.
            notify(folder)
            consumer.commit()
            total += len(batch)
            Path(os.environ["SCHED_REPORT"]).write_text(f"rows_written={total}\n")


def next_batch(consumer: Any, stopping: threading.Event) -> list[object]:
    most_rows, deadline = int(job.setting("batch_rows")), math.inf
    batch: list[object] = []
    while len(batch) < most_rows and time.monotonic() < deadline and not stopping.is_set():
        batch += consumer.poll(POLL_S)
        if batch:
            deadline = min(deadline, time.monotonic() + float(job.setting("batch_s")))
    return batch


def write(batch: list[object], folder: Path) -> None:
    run_id = os.environ["SCHED_RUN_ID"]
    draft = folder / f".run-{run_id}.tmp"
    with draft.open("w", encoding="utf-8") as file:
        file.writelines(json.dumps(record, default=str) + "\n" for record in batch)
        file.flush()
        os.fsync(file.fileno())
    draft.replace(folder / f"{time.time_ns()}-{run_id}.jsonl")
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def notify(folder: Path) -> None:
    # The sched that launched this job, since the PATH may have another, or none.
    sched = [os.environ["SCHED_PYTHON"], "-P", "-m", "scheduler"]
    name = re.sub(r"[{}]", r"\g<0>\g<0>", f"{folder}/").replace("*", "{*}")
    subprocess.run([*sched, "notify", name], check=True)


if __name__ == "__main__":
    main()
