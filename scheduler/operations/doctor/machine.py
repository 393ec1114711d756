"""Examining the machine: its disk, its clock and its limits."""

import os
import resource
import stat
import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import psutil
from sqlalchemy import select

from scheduler.core.units import format_elapsed, format_size, listed
from scheduler.operations.definitions.zones import local_zone
from scheduler.operations.doctor.findings import Context, Finding, fine, problem, warning
from scheduler.store import history
from scheduler.store.belonging import STORE_FILE
from scheduler.store.server_clock import SERVER_NOW

#: Below the first it is a problem, and below the second a warning.
_LOW_BYTES = (100 * 2**20, 2**30)
_LOW_INODES = (1000, 20_000)
#: Likewise, above them.
_SKEW_S = (30.0, 2.0)
#: The keeper holds a command's pipe and its log, and for a moment as many again.
_FILES_PER_SLOT = 4
_FILES_BESIDES = 128
#: Any zone whose rules are not built in.
_SOME_ZONE = "Europe/London"
_SET_THE_CLOCK = "Keep the clocks in step, as with `timedatectl set-ntp true`."


def folder(context: Context) -> Iterator[Finding]:
    state_dir = context.workspace.state_dir
    try:
        with TemporaryDirectory(".tmp", "doctor-", state_dir) as scratch:
            Path(scratch, "file").touch()
            os.link(Path(scratch, "file"), Path(scratch, "link"))
    except OSError as error:
        yield problem(
            "folder",
            f"No file with a hard link can be made in {state_dir}: {error.strerror}.",
            "Work as its owner, and keep it on a file system that has hard links and some room.",
        )
        return
    if state_dir.stat().st_mode & (stat.S_IROTH | stat.S_IWOTH | stat.S_IXOTH):
        text = f"Every user can get at the logs and the store in {state_dir}."
        yield warning("folder", text, f"Run `chmod o= {state_dir}`.")
    else:
        yield fine("folder", f"{state_dir} is private, and can be written.")


def disk(context: Context) -> Iterator[Finding]:
    """That of `.sched/`, and those of the workspace and the logs where they are others."""
    state_dir = context.workspace.state_dir
    places = (state_dir / "logs", context.workspace.root, state_dir)
    for place in {p.stat().st_dev: p for p in places if p.exists()}.values():
        usage, file = os.statvfs(place), place / STORE_FILE
        free_bytes = usage.f_bavail * usage.f_frsize
        # An upgrade copies the store first.
        wanted_bytes = _LOW_BYTES[1] + (file.stat().st_size if file.exists() else 0)
        # Some file systems make inodes as they need them, and say that they have none.
        inodes = usage.f_favail if usage.f_files else float("inf")
        counted = f" and {inodes:,} inodes" if usage.f_files else ""
        text = f"{format_size(free_bytes)}{counted} are free at {place}."
        remedy = "Free some, or keep logs for less long and run `sched prune`."
        if free_bytes < _LOW_BYTES[0] or inodes < _LOW_INODES[0]:
            yield problem("disk", f"Only {text}", remedy)
        elif free_bytes < wanted_bytes or inodes < _LOW_INODES[1]:
            yield warning("disk", f"Only {text}", remedy)
        else:
            yield fine("disk", text)


def clock(context: Context) -> Iterator[Finding]:
    store, skew_s = context.workspace.opener.store, 0.0
    with store.read() as connection:
        latest = history.events(connection, last=1)
        if store.is_shared:
            before, theirs, after = time.time(), connection.execute(select(SERVER_NOW)), time.time()
            at = theirs.scalar_one()
            skew_s = min(max(at, before), after) - at  # what the round trip cannot account for
    lead_s = latest[0].at.timestamp() - time.time() if latest else 0
    if abs(skew_s) > _SKEW_S[1]:
        way = "ahead of" if skew_s > 0 else "behind"
        text = f"It is {format_elapsed(abs(skew_s))} {way} the database's."
        yield (problem if abs(skew_s) > _SKEW_S[0] else warning)("clock", text, _SET_THE_CLOCK)
    if lead_s > _SKEW_S[1]:
        text = (
            f"The latest event lies {format_elapsed(lead_s)} in the future. "
            "Cron times that have been served once are not served again."
        )
        yield (problem if lead_s > _SKEW_S[0] else warning)("clock", text, _SET_THE_CLOCK)
    elif abs(skew_s) <= _SKEW_S[1]:
        yield fine("clock", f"It agrees with the {'database' if store.is_shared else 'history'}.")


def time_zones(context: Context) -> Iterator[Finding]:
    used = {each.job.timezone for each in context.definitions.jobs.values() if each.job.timezone}
    if unknown := sorted(zone for zone in used or [_SOME_ZONE] if not _is_known(zone)):
        text = f"This machine has no rules for {listed(unknown)}."
        yield (problem if used else warning)("time zones", text, "Run: pip install -U tzdata")
    else:
        yield fine("time zones", f"Their rules are there, and the local one is {local_zone()}.")


def open_files(context: Context) -> Iterator[Finding]:
    settings, leader = context.workspace.settings, context.leader
    limit, _ = resource.getrlimit(resource.RLIMIT_NOFILE)
    if context.scheduler and psutil.LINUX:
        limit, _ = context.scheduler.rlimit(resource.RLIMIT_NOFILE)
    # With workers, the scheduler's slots are on other machines.
    slots = leader.slots if leader and not leader.staffing else settings.slots
    needed = _FILES_BESIDES + _FILES_PER_SLOT * slots
    text = f"{slots:,} slots may need {needed:,}, and the limit is {limit:,}."
    if 0 <= limit < needed:
        remedy = f"Raise it with `ulimit -n {needed}`, or LimitNOFILE in the systemd unit."
        yield problem("open files", text, remedy)
    else:
        yield fine("open files", text)


def _is_known(zone: str) -> bool:
    try:
        ZoneInfo.no_cache(zone)
    except (ZoneInfoNotFoundError, ValueError):
        return False
    return True
