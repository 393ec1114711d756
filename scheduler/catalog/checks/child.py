"""The process that runs checks. It leads a process group, which ends with its parent."""

import os
import shutil
import signal
import sys
import tempfile
import threading
from queue import SimpleQueue

import msgspec

from scheduler.catalog.checks.inspecting import carry_out
from scheduler.catalog.checks.protocol import Batch, Done, Message

_PARENT_GONE_S = 5


def main(scratch: str) -> None:
    batches: SimpleQueue[bytes] = SimpleQueue()
    listener = threading.Thread(target=_listen, args=(batches, scratch), daemon=True)
    listener.start()
    try:
        _serve(batches, scratch)
    except OSError:
        listener.join(_PARENT_GONE_S)  # if that is because the parent has gone, it never returns
        raise


def _serve(batches: SimpleQueue[bytes], scratch: str) -> None:
    # Whatever a driver prints must not pass for a message.
    messages = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    # Unlike ignoring the signal, a handler is not passed on to commands.
    signal.signal(signal.SIGTERM, lambda *_: None)

    def tell(message: Message) -> None:
        messages.write(msgspec.json.encode(message) + b"\n")
        messages.flush()

    while batch := msgspec.json.decode(batches.get(), type=Batch):
        os.chdir(batch.root)
        with tempfile.TemporaryDirectory(dir=scratch, ignore_cleanup_errors=True) as folder:
            os.environ["TMPDIR"] = tempfile.tempdir = folder
            for message in carry_out(batch):
                tell(message)
            os.killpg(os.getpid(), signal.SIGTERM)  # whatever a command has left running
        tell(Done())


def _listen(batches: SimpleQueue[bytes], scratch: str) -> None:
    # Not sys.stdin, whose lock a daemon thread must not hold when the interpreter ends.
    for line in os.fdopen(os.dup(sys.stdin.fileno()), "rb"):
        batches.put(line)
    shutil.rmtree(scratch, ignore_errors=True)
    os.killpg(os.getpid(), signal.SIGKILL)


if __name__ == "__main__":
    main(sys.argv[1])
