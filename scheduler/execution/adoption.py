"""Following runs through their files, when no pipe leads to their keeper."""

import os
import threading
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from scheduler.execution.live import LiveFolder
from scheduler.execution.process_table import living_processes
from scheduler.execution.process_tree import ProcessTree
from scheduler.execution.protocol import Exit
from scheduler.execution.start_records import keeper_is_alive, recorded_leader

POLL_INTERVAL_S = 0.05


class AdoptedRun:
    _error = "the process that was keeping it died, or the machine restarted"

    def __init__(self, live: LiveFolder, run_id: int) -> None:
        self._live = live
        self._run_id = run_id
        self._result: Exit | None = None
        self._killer: threading.Thread | None = None
        self.poll()

    @property
    def is_orphaned(self) -> bool:
        """Whether its keeper was found dead, so that it will soon be reported lost."""
        return self._killer is not None

    def poll(self) -> Exit | None:
        if self._result is None and self._killer is None:
            # Asked first: a keeper may write the result and exit between the two questions.
            is_kept = self._is_kept()
            self._result = self._live.read_result(self._run_id)
            if self._result is None and not is_kept:
                self._killer = threading.Thread(target=self._kill, name="kill-orphans", daemon=True)
                self._killer.start()
        return self._result

    def _is_kept(self) -> bool:
        return keeper_is_alive(self._live, self._run_id)

    def _kill(self) -> None:
        """Stop what is left of the run, so that a retry cannot overlap it."""
        leader = recorded_leader(self._live, self._run_id)
        tree = ProcessTree(self._live.path(self._run_id, "report"), leader)
        error = self._error
        try:
            while not tree.is_gone:
                tree.stop(living_processes())
                time.sleep(POLL_INTERVAL_S)
        except OSError as problem:
            error += f"; its processes may still be running ({problem})"
        finally:
            self._result = Exit.without_status(self._run_id, "lost", error)


class AbandonedRun(AdoptedRun):
    """Its worker was given up, so its keeper has stopped it, unless that too was killed or frozen.

    What is left of it can be stopped only if it is on this machine.
    """

    def __init__(self, live: LiveFolder, run_id: int, error: str) -> None:
        self._error = error
        super().__init__(live, run_id)

    def _is_kept(self) -> bool:
        return False


def stop_orphans(state_dir: Path, run_ids: Iterable[int]) -> None:
    """End those of the runs whose keeper died on this machine, where no leader can reach them."""
    live = LiveFolder(os.path.realpath(state_dir))
    runs = (AdoptedRun(live, run_id) for run_id in run_ids if recorded_leader(live, run_id))
    for run in [run for run in runs if run.is_orphaned]:
        while not (result := run.poll()):
            time.sleep(POLL_INTERVAL_S)
        with suppress(OSError):  # the leader gives it up in any case
            live.write_result(result)
