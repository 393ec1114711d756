"""Reading the `key=value` lines that a command wrote to $SCHED_REPORT."""

import os

from scheduler.execution.masking import Masker

REPORT_LIMIT_BYTES = 64 * 1024


def read_report(path: str, secrets: list[str]) -> dict[str, str]:
    """The last value of each key. Other lines are skipped, and so is all beyond the limit."""
    try:
        data = _read_start(path)
    except OSError:
        return {}
    masker = Masker(secrets)
    if len(data) > REPORT_LIMIT_BYTES:
        data = masker.feed(data).rpartition(b"\n")[0]
    else:
        data = masker.mask(data)

    report = {}
    for line in data.decode(errors="replace").split("\n"):
        # Some tools put a byte order mark before each line that they append.
        key, equals, value = line.removeprefix("\ufeff").partition("=")
        if equals and key.strip() and "\0" not in line:
            report[key.strip()] = value.strip()
    return report


def _read_start(path: str) -> bytes:
    # A FIFO left here must not hang the keeper, and with it every other run.
    fd = os.open(path, os.O_RDONLY | os.O_NONBLOCK | os.O_NOCTTY)
    try:
        return os.read(fd, REPORT_LIMIT_BYTES + 1)
    finally:
        os.close(fd)
