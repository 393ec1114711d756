"""Running the server in a child process, so that requests never hold up the loop."""

import socket
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from scheduler.core.errors import RefusedError


@contextmanager
def serving(state_dir: Path, host: str, port: int) -> Iterator[str]:
    """Gives the URL. The port takes connections at once, and is free again after leaving."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except (OSError, UnicodeError) as error:
        reason = str(getattr(error, "strerror", error)).partition(" (")[0]
        raise RefusedError(
            f"cannot serve on {host} port {port}: {reason}. "
            "Choose another with --host or --port, or pass --no-web."
        ) from None
    with listener:
        descriptor, port = listener.fileno(), listener.getsockname()[1]
        # -P: a module in the user's folder must not stand in for one of ours.
        argv = [
            sys.executable,
            "-P",
            "-m",
            "scheduler.server",
            str(descriptor),
            str(state_dir),
            host,
        ]
        server = subprocess.Popen(
            argv, stdin=subprocess.PIPE, pass_fds=[descriptor], start_new_session=True
        )
    with server:
        try:
            yield f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
        finally:
            server.terminate()
