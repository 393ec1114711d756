"""A project whose scheduler is up, and calls to its API."""

import json
import re
from contextlib import closing
from http.client import HTTPConnection
from typing import NamedTuple
from urllib.parse import urlencode

from scheduler.operations import credentials
from scheduler.operations.workspace import Workspace


class Reply(NamedTuple):
    status: int
    headers: object
    content: bytes

    @property
    def json(self):
        return json.loads(self.content) if self.content else None


def send(port, method, path, body=None, **headers):
    """A path without a leading slash lies below /api/v1/."""
    content = body if body is None or isinstance(body, bytes) else json.dumps(body)
    with closing(HTTPConnection("127.0.0.1", port, timeout=60)) as connection:
        connection.request(method, path if path[0] == "/" else f"/api/v1/{path}", content, headers)
        response = connection.getresponse()
        return Reply(response.status, response.headers, response.read())


class Served:
    def __init__(self, project, *args):
        self.project = project
        self.process = project.serve("--link", *args)
        printed = project.output_of(self.process)
        self.port = int(re.search(r"http://127\.0\.0\.1:(\d+)", printed)[1])
        self.url = f"http://127.0.0.1:{self.port}"
        self.link = re.search(r"http\S+/login\S+", printed)[0]
        self._tokens = {}

    def token(self, role="admin"):
        """Made without a command, which would take most of a short test's time."""
        if role not in self._tokens:
            workspace = Workspace(self.project.root, self.project.root)
            self._tokens[role] = credentials.create_token(workspace, f"test-{role}", role)
            workspace.store.close()
        return self._tokens[role]

    def send(self, method, path, body=None, role="admin", **headers):
        """No role means no token."""
        if role:
            headers["Authorization"] = f"Bearer {self.token(role)}"
        return send(self.port, method, path, body, **headers)

    def get(self, path, /, status=200, role="admin", **query):
        query = urlencode({key.rstrip("_"): value for key, value in query.items()}, doseq=True)
        return self._expect(status, self.send("GET", f"{path}?{query}", role=role))

    def post(self, path, /, status=200, role="admin", **body):
        body = {key.rstrip("_"): value for key, value in body.items()}
        return self._expect(status, self.send("POST", path, body, role))

    def until_states(self, **states):
        self.project.until(lambda: states.items() <= self.states().items())

    def states(self):
        return {job["name"]: job["state"] for job in self.get("overview")}

    def stop(self):
        self.process.terminate()
        self.process.wait()

    def start_again(self):
        self.process = self.project.serve("--port", self.port)

    def _expect(self, status, reply):
        assert reply.status == status, reply.content
        return reply.json
