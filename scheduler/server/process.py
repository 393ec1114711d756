"""Running the server in a child process, so that requests never hold up the loop."""

import socket
import subprocess
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from scheduler.core.errors import RefusedError
from scheduler.resources import module_command

_RESTART_DELAY_S = 1.0
_STALL_MS = 120_000
_EVERYWHERE = {"0.0.0.0": "127.0.0.1", "::": "::1"}


@contextmanager
def serving(root: Path, host: str, port: int, url: str | None) -> Iterator[str]:
    """Gives the URL. The port takes connections at once, and is free again after leaving."""
    with _listen(host, port) as listener:
        if hasattr(socket, "TCP_USER_TIMEOUT"):
            # Connections inherit it. A client that stops reading would keep a thread for ever.
            listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, _STALL_MS)
        local, port = _EVERYWHERE.get(host, host), listener.getsockname()[1]
        url = url or (f"http://[{local}]:{port}" if ":" in local else f"http://{local}:{port}")
        child = _Child(listener.fileno(), str(root), host, url)
        try:
            yield url
        finally:
            child.end()


class _Child:
    """Started again if it dies. Connections wait at the socket in the meantime."""

    def __init__(self, descriptor: int, *arguments: str) -> None:
        self._descriptor = descriptor
        self._arguments = arguments
        self._lock = threading.Lock()
        self._is_over = threading.Event()
        self._process = self._start()
        self._minder = threading.Thread(target=self._mind, daemon=True)
        self._minder.start()

    def end(self) -> None:
        with self._lock:
            self._is_over.set()
            self._process.terminate()
        self._minder.join()

    def _start(self) -> subprocess.Popen[bytes]:
        # -P: a module in the user's folder must not stand in for one of ours.
        argv = module_command("scheduler.server", str(self._descriptor))
        return subprocess.Popen(
            [*argv, *self._arguments],
            stdin=subprocess.PIPE,
            pass_fds=[self._descriptor],
            start_new_session=True,
        )

    def _mind(self) -> None:
        while True:
            with self._process:
                self._process.wait()
            self._is_over.wait(_RESTART_DELAY_S)
            with self._lock:
                if self._is_over.is_set():
                    return
                self._process = self._start()


def _listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family)
    except (OSError, UnicodeError) as error:
        reason = str(getattr(error, "strerror", error)).partition(" (")[0]
        raise RefusedError(
            f"cannot serve on {host} port {port}: {reason}. "
            "Choose another with --host or --port, or pass --no-web."
        ) from None
