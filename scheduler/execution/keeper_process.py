"""The scheduler's handle on its keeper: starting it, and the pipes to and from it."""

import os
import subprocess
import sys
import threading

from scheduler.execution.errand_sockets import STORE_VARIABLE
from scheduler.execution.protocol import Inbox, Launch, Outbox

KEEPER_LOG = "keeper.log"

# Appended, so that nothing installed beside the package can shadow the standard library.
_BOOTSTRAP = (
    "import sys; sys.path.append(sys.argv[1]); "
    "from scheduler.execution.keeper import main; main(*sys.argv[2:])"
)
_PACKAGE_PARENT = os.path.dirname(os.path.dirname(os.path.dirname(os.path.abspath(__file__))))


class KeeperProcess:
    def __init__(self, state_dir: str, log_limit_bytes: int) -> None:
        # File names must be encoded there as they were decoded here.
        python = [sys.executable, "-I", "-S", "-X", f"utf8={sys.flags.utf8_mode}"]
        # A keeper started from inside a run must not be taken for part of that run.
        env = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith("SCHED_") or (name == STORE_VARIABLE and value)
        }
        os.makedirs(state_dir, exist_ok=True)
        with open(f"{state_dir}/{KEEPER_LOG}", "ab") as crash_log:
            self._process = subprocess.Popen(
                [*python, "-c", _BOOTSTRAP, _PACKAGE_PARENT, state_dir, str(log_limit_bytes)],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=crash_log,
                cwd="/",
                env=env,
                start_new_session=True,
            )
        assert self._process.stdin
        assert self._process.stdout
        self._pipes = self._process.stdin, self._process.stdout
        self.outbox = Outbox(self._process.stdin.fileno())
        self.inbox = Inbox(self._process.stdout.fileno())
        self._sent_env: dict[str, str] | None = None

    def launch(self, launch: Launch, base_env: dict[str, str]) -> None:
        if base_env is not self._sent_env:
            self.outbox.send("environment", base_env)
            self._sent_env = base_env
        self.outbox.send("launch", launch)

    def close(self) -> None:
        """Let go of the keeper, which exits once its commands have."""
        for pipe in self._pipes:
            pipe.close()
        threading.Thread(target=self._process.wait, name="reap-keeper", daemon=True).start()
