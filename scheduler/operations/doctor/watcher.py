"""Examining whether file events will arrive: the limits of inotify, and network file systems."""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

import psutil

from scheduler.core.units import counted, format_duration, listed
from scheduler.datasets.watch_plan import Watch, plan
from scheduler.operations.doctor.findings import Context, Finding, fine, problem, warning
from scheduler.store.file_systems import network_kind

LIMITS = Path("/proc/sys/fs/inotify")

#: Folders come, and other programs watch too.
_TIGHT_SHARE = 0.8
_USUAL = {"watches": 524_288, "instances": 512}


def limits(context: Context) -> Iterator[Finding]:
    workspace = context.workspace
    interval = format_duration(workspace.settings.scan_interval_s)
    if not workspace.settings.watch:
        yield fine("watcher", f"It is off, and files are scanned every {interval}.")
        return
    names = [name for name in workspace.graph().names.values() if name.is_local]
    watches = plan(names, str(workspace.root)).watches
    devices = {device: watch.path for watch, (device, _) in watches.items()}
    if remote := sorted(path for path in devices.values() if network_kind(path)):
        yield warning(
            "watcher",
            f"On the network file system at {listed(remote)}, what other machines write is seen "
            f"only by the scan, every {interval}.",
            "Lower scan_interval, or have the writers call `sched notify`.",
        )
    if not LIMITS.is_dir():
        yield fine("watcher", f"It follows {counted(len(watches), 'folder')}.")
        return
    most = {kind: int((LIMITS / f"max_user_{kind}").read_text()) for kind in _USUAL}
    # watchdog shares one instance among all its watches.
    needed = {"watches": sum(1 for _ in islice(_folders(watches), 2 * most["watches"] + 1))}
    needed["instances"] = 1
    for kind, taken in _taken_by_others(context.scheduler).items():
        yield _against_limit(kind, needed[kind], taken, most[kind])


def _against_limit(kind: str, needed: int, taken: int, most: int) -> Finding:
    text = f"It needs {needed:,} of {most:,} inotify {kind}, and other programs use {taken:,}."
    if needed + taken <= _TIGHT_SHARE * most:
        return fine("watcher", text)
    enough = max(_USUAL[kind], 2 * (needed + taken))
    remedy = f"Run `sysctl fs.inotify.max_user_{kind}={enough}`, and put that in /etc/sysctl.d/."
    if needed + taken <= most:
        return warning("watcher", text, remedy)
    return problem("watcher", f"{text} Changes are seen late, by the scan.", remedy)


def _folders(watches: Iterable[Watch]) -> Iterator[str]:
    for watch in watches:
        yield from (path for path, *_ in os.walk(watch.path)) if watch.recursive else [watch.path]


def _taken_by_others(scheduler: psutil.Process | None) -> dict[str, int]:
    """The limits are per user, and only /proc says how much of them is in use."""
    taken = dict.fromkeys(_USUAL, 0)
    user = scheduler.uids().effective if scheduler else os.geteuid()
    for process in psutil.process_iter():
        with suppress(OSError, psutil.Error):
            if process != scheduler and process.uids().effective == user:
                for count in _watches_by_instance(process.pid):
                    taken["instances"] += 1
                    taken["watches"] += count
    return taken


def _watches_by_instance(pid: int) -> Iterator[int]:
    for descriptor in os.listdir(f"/proc/{pid}/fd"):
        with suppress(FileNotFoundError):
            if os.readlink(f"/proc/{pid}/fd/{descriptor}") == "anon_inode:inotify":
                with open(f"/proc/{pid}/fdinfo/{descriptor}") as details:
                    yield sum(line.startswith("inotify wd:") for line in details)
