"""The server's process. It serves on a socket that it inherits, until its input is closed."""

import os
import socket
import sys
import threading
from pathlib import Path

from waitress.server import create_server

from scheduler.server.app import create_app


def main(descriptor: str, state_dir: str, host: str) -> None:
    listener = socket.socket(fileno=int(descriptor))
    server = create_server(create_app(Path(state_dir), host), sockets=[listener])
    threading.Thread(target=server.run, daemon=True).start()
    sys.stdin.read()
    os._exit(0)  # waitress cannot be stopped from another thread


main(*sys.argv[1:])
