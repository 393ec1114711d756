"""The machine's living processes: from /proc on Linux, and from `ps` elsewhere."""

import os
import sys
import time
from contextlib import suppress
from typing import NamedTuple

HAS_PROC = sys.platform == "linux"
REPORT_VARIABLE = "SCHED_REPORT"

_GONE_OR_PRIVATE = (FileNotFoundError, ProcessLookupError, PermissionError)


class Process(NamedTuple):
    pid: int
    parent: int
    group: int
    session: int
    started_s: float  # By `process_clock_s`, rounded down.
    report_path: str | None  # The $SCHED_REPORT that it was started with, where that can be read.


def living_processes() -> list[Process]:
    """Every process but the zombies, which may linger for ever where nothing reaps orphans."""
    return _from_proc() if HAS_PROC else _from_ps()


def process_clock_s() -> float:
    """Now, by the clock that dates the starts of processes."""
    if sys.platform == "linux" and HAS_PROC:
        return time.clock_gettime(time.CLOCK_BOOTTIME)
    return time.time()


def pid_space() -> str:
    """Names the boot and container within which a pid and a start time identify a process."""
    with suppress(OSError), open("/proc/sys/kernel/random/boot_id", encoding="ascii") as boot_id:
        return f"{boot_id.read().strip()} {os.readlink('/proc/self/ns/pid')}"
    return ""  # Without /proc, starts are dated by the wall clock, which tells boots apart.


def _from_proc() -> list[Process]:
    ticks_per_s = os.sysconf("SC_CLK_TCK")
    processes = []
    for pid in filter(str.isdigit, os.listdir("/proc")):
        # The fields follow the program's name, which may itself hold spaces and brackets.
        fields = _read_proc(pid, "stat").rpartition(b")")[2].split()
        if not fields:
            continue
        state, thread_count, started_ticks = fields[0], int(fields[17]), int(fields[19])
        # A process whose main thread has ended looks like a zombie while the others work on.
        if state in (b"Z", b"X") and thread_count <= 1:
            continue
        parent, group, session = map(int, fields[1:4])
        started_s = started_ticks / ticks_per_s
        processes.append(Process(int(pid), parent, group, session, started_s, _report_path(pid)))
    return processes


def _report_path(pid: str) -> str | None:
    environment = b"\0" + _read_proc(pid, "environ")
    _, found, rest = environment.partition(f"\0{REPORT_VARIABLE}=".encode())
    return os.fsdecode(rest.partition(b"\0")[0]) if found else None


def _read_proc(pid: str, name: str) -> bytes:
    with suppress(*_GONE_OR_PRIVATE), open(f"/proc/{pid}/{name}", "rb", buffering=0) as file:
        return file.read()
    return b""


def _from_ps() -> list[Process]:
    # Imported here to keep them out of every keeper's start-up.
    import calendar
    import subprocess

    listing = subprocess.run(
        ["ps", "-A", "-o", "pid=", "-o", "ppid=", "-o", "pgid=", "-o", "stat=", "-o", "lstart="],
        env={"PATH": os.defpath, "LC_ALL": "C", "TZ": "UTC"},
        capture_output=True,
        text=True,
    )
    if listing.returncode != 0:
        raise OSError(f"ps failed: {listing.stderr.strip()}")
    processes = []
    for line in listing.stdout.splitlines():
        pid, parent, group, state, started = line.split(maxsplit=4)
        if state.startswith("Z"):
            continue
        started_s = calendar.timegm(time.strptime(started.strip(), "%a %b %d %H:%M:%S %Y"))
        with suppress(*_GONE_OR_PRIVATE):
            session = os.getsid(int(pid))  # The `ps` of macOS shows every session as 0.
            processes.append(Process(int(pid), int(parent), int(group), session, started_s, None))
    return processes
