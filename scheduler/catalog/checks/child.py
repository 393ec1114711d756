"""The process that runs checks. It leads a process group, which ends with its parent."""

import os
import signal
import sys
import threading

import msgspec

from scheduler.catalog.checks.inspecting import carry_out
from scheduler.catalog.checks.protocol import Order


def main() -> None:
    order = msgspec.json.decode(sys.stdin.buffer.readline(), type=Order)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    # Whatever a driver prints must not pass for a message.
    with os.fdopen(os.dup(sys.stdout.fileno()), "wb") as messages:
        os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
        for message in carry_out(order):
            messages.write(msgspec.json.encode(message) + b"\n")
            messages.flush()


def _end_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)
    os.killpg(os.getpid(), signal.SIGKILL)


if __name__ == "__main__":
    main()
