"""Seeing to it that a courier goes whenever there is something to deliver."""

import logging
import subprocess
import threading
import time
from contextlib import suppress

from scheduler.core.errors import StoreError
from scheduler.operations.workspace import Workspace
from scheduler.resources import module_command
from scheduler.store import mailboxes, restored

LOOK_INTERVAL_S = 0.5
#: How long a command stays for its messages, with no scheduler up.
PATIENCE_S = 10.0

#: Retries and digests fall due without a commit. With none waiting, it looks this often.
_QUIET_LOOK_INTERVAL_S = 30.0
_REST_S = 60.0


def watch(workspace: Workspace, ended: threading.Event) -> None:
    """In a thread, for as long as a scheduler leads. A courier that is under way then finishes."""
    threading.Thread(target=_watch, args=(workspace, ended), name="sched-post", daemon=True).start()


def flush(workspace: Workspace) -> bool:
    """With no scheduler up, deliver in this process. Returns whether anything still waits."""
    with workspace.store.read() as connection:
        if workspace.is_led() or not mailboxes.has_receivers(connection):
            return False
    deadline = time.monotonic() + PATIENCE_S
    while _due_at(workspace) <= time.time() and (left_s := deadline - time.monotonic()) > 0:
        from scheduler.operations.notifications import courier  # most commands leave no news

        if not courier.deliver(workspace, left_s):
            time.sleep(LOOK_INTERVAL_S / 5)
    return _due_at(workspace) < float("inf")


def _watch(workspace: Workspace, ended: threading.Event) -> None:
    commits, look_at = -1, 0.0
    while not ended.wait(LOOK_INTERVAL_S):
        with suppress(StoreError):  # the loop tells of trouble with the store
            seen, commits = commits, workspace.store.counters().commits
            if commits == seen and time.time() < look_at:
                continue
            look_at = min(_due_at(workspace), time.time() + _QUIET_LOOK_INTERVAL_S)
            if look_at <= time.time() and not _send_courier(workspace):
                logging.getLogger(__name__).warning("Notifications are tried again in a minute.")
                ended.wait(_REST_S)


def _send_courier(workspace: Workspace) -> bool:
    with suppress(OSError):
        argv = module_command("scheduler.operations.notifications.courier", workspace.root)
        nothing = subprocess.DEVNULL
        done = subprocess.run(argv, stdin=nothing, stdout=nothing, start_new_session=True)
        return not done.returncode
    return False


def _due_at(workspace: Workspace) -> float:
    with workspace.store.read() as connection:
        if not mailboxes.has_receivers(connection) or restored.pause(connection):
            return float("inf")
        from scheduler.operations.notifications import sorting

        if sorting.has_news(connection):
            return 0
        due = sorting.due_times(connection, with_holds=workspace.is_led())
    return min(due.values(), default=float("inf"))
