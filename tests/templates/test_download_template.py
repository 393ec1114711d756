"""Downloads from a server on loopback."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.templates.starting import failure_of, figures_of, register

ANSWERS = {
    "/missing": b"404 Not Found\r\n\r\nno such page",
    "/short": b"200 OK\r\nContent-Length: 100\r\n\r\nhalf",
    "/torn": b"200 OK\r\nTransfer-Encoding: chunked\r\n\r\n4\r\nhalf\r\n",
    "/empty": b"200 OK\r\nContent-Length: 0\r\n\r\n",
    "/moved": b"302 Found\r\nLocation: /elsewhere\r\n\r\n",
}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        if self.path == "/silent":
            self.rfile.read()  # until the client gives up
            return
        echo = f"200 OK\r\n\r\n{self.path} {self.headers['Authorization']}".encode()
        self.wfile.write(b"HTTP/1.1 " + ANSWERS.get(self.path, echo))


@pytest.fixture
def site(project):
    project.env["no_proxy"] = "127.0.0.1"
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_a_secret_goes_to_the_url_but_not_to_where_it_redirects(project, site):
    for job in ("direct", "moved"):
        register(project, job, "http-download", "-o", job, url=f"{site}/{job}", auth_secret="KEY")
    project.sched("run", env={"KEY": "Bearer abc"})
    assert project.read("direct") == "/direct Bearer abc"
    assert project.read("moved") == "/elsewhere None"
    assert figures_of(project, "direct")["bytes_read"] == 18


@pytest.mark.parametrize(
    ("page", "complaint"),
    [
        ("missing", "404"),
        ("short", "short of 100"),
        ("torn", "IncompleteRead"),
        ("empty", "after 0 bytes"),
        ("silent", "timed out"),
    ],
)
def test_a_bad_answer_keeps_the_old_file(project, site, page, complaint):
    project.write("a.csv", "old")
    flags = ("-o", "a.csv", "--retries", "0")
    timeout_s = 1 if page == "silent" else 60
    register(project, "get", "http-download", *flags, url=f"{site}/{page}", timeout_s=timeout_s)
    assert complaint in failure_of(project, "get", command="rerun")
    assert project.read("a.csv") == "old"


def test_a_partitions_date_is_filled_into_the_url(project, site):
    register(project, "get", "http-download", "-o", "{date}.csv", url=site + "/{date:%Y/%m%d}")
    project.sched("backfill", "get", "--from", "2026-01-04", "--to", "2026-01-04")
    assert project.read("2026-01-04.csv") == "/2026/0104 None"
