"""A webhook and a mail server on loopback, which keep what they are sent."""

import json
import threading
from email import message_from_bytes, policy
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from aiosmtpd.controller import Controller

from tests.servers import free_port


class Hook:
    """Each path is a receiver. `status` may be a function of the message, and `gate` holds it."""

    def __init__(self):
        self.taken, self.tries, self.status, self.gates = {}, {}, {}, {}
        hook = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                message = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
                status = hook._answer(self.path[1:], message)
                try:
                    self.send_response(status)
                    self.end_headers()
                except OSError:
                    pass

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()

    def url(self, path="hook"):
        return f"http://127.0.0.1:{self._server.server_port}/{path}"

    def titles(self, path="hook"):
        return [message["title"] for message in self.taken.get(path, [])]

    def hang(self, path):
        self.gates[path] = threading.Event()
        return self.gates[path]

    def close(self):
        for gate in self.gates.values():
            gate.set()
        self._server.shutdown()
        self._server.server_close()

    def _answer(self, path, message):
        self.tries[path] = self.tries.get(path, 0) + 1
        if path in self.gates:
            self.gates[path].wait()
        status = self.status.get(path, 200)
        status = status(message) if callable(status) else status
        if status == 200:
            self.taken.setdefault(path, []).append(message)
        return status


class MailServer:
    def __init__(self):
        self.mails = []
        self._server = Controller(self, "127.0.0.1", free_port(), ready_timeout=60)
        self._server.start()
        self.url = (
            f"mailto://127.0.0.1:{self._server.port}?from=sched@example.org&to=ann@example.org"
        )

    async def handle_DATA(self, _server, _session, envelope):  # noqa: N802
        self.mails.append(message_from_bytes(envelope.content, policy=policy.default))
        return "250 OK"

    def close(self):
        self._server.stop()
