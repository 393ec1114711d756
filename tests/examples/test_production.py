"""The systemd units and the proxy's configuration, as they are shipped."""

import json
import shutil
import socket
import ssl
import subprocess
import sys
from contextlib import closing, suppress
from http.client import HTTPSConnection
from pathlib import Path

import pytest

from scheduler.server.every_route import ROUTES
from tests.engine.stage import step
from tests.servers import free_port

EXAMPLES = Path(__file__).parents[2] / "examples/production"


def program(name):
    return shutil.which(name) or shutil.which(name, path="/usr/sbin") or pytest.skip(f"no {name}")


def test_systemd_finds_no_fault_in_the_units(tmp_path):
    for unit in EXAMPLES.glob("*.service"):
        text = unit.read_text().replace("/opt/sched/bin", str(Path(sys.executable).parent))
        (tmp_path / unit.name.replace("@", "@gpu")).write_text(text)
    argv = [program("systemd-analyze"), "verify", *tmp_path.iterdir()]
    done = subprocess.run(argv, capture_output=True, text=True)
    assert (done.returncode, [s for s in done.stderr.splitlines() if "sched" in s]) == (0, [])


class Proxy:
    def __init__(self, folder, port, upstream_port):
        self.port, self.certificate, self.log = port, folder / "fullchain.pem", folder / "sched.log"
        subprocess.run(
            [
                *(program("openssl"), "req", "-x509", "-newkey", "rsa:2048", "-nodes"),
                *("-subj", "/CN=localhost", "-addext", "subjectAltName=DNS:localhost"),
                *("-keyout", folder / "privkey.pem", "-out", self.certificate),
            ],
            check=True,
            capture_output=True,
        )
        site = (EXAMPLES / "nginx.conf").read_text()
        for shipped, here in {
            "listen 80": f"listen 127.0.0.1:{free_port()}",
            "listen 443": f"listen 127.0.0.1:{port}",
            ":8765": f":{upstream_port}",
            "sched.example.com": "localhost",
            "/etc/ssl/sched": folder,
            "/var/log/nginx": folder,
        }.items():
            assert shipped in site
            site = site.replace(shipped, str(here))
        kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        scratch = "".join(f"{kind}_temp_path {folder}/{kind};" for kind in kinds)
        (folder / "nginx.conf").write_text(
            f"daemon off; master_process off; pid {folder}/pid; events {{}}\n"
            f"http {{ access_log off; {scratch}\n{site}}}"
        )
        argv = [program("nginx"), "-e", "stderr", "-c", folder / "nginx.conf"]
        self._process = subprocess.Popen(argv)

    def is_up(self):
        with suppress(OSError), socket.create_connection(("127.0.0.1", self.port)):
            return True

    def open(self, method, path, body=None, **headers):
        trusting = ssl.create_default_context(cafile=self.certificate)
        connection = HTTPSConnection("localhost", self.port, timeout=30, context=trusting)
        connection.request(method, path, body, {"Connection": "close", **headers})
        return connection.getresponse()

    def close(self):
        self._process.terminate()
        self._process.wait()


@pytest.mark.slow
def test_everything_works_through_nginx(project, make_project, tmp_path):
    project.write("raw", "1")
    project.define({"copy": step("raw", "out", "echo copying")})
    url, port = f"https://localhost:{free_port()}", free_port()
    with closing(Proxy(tmp_path, int(url.rpartition(":")[2]), port)) as proxy:
        scheduler = project.serve("--port", port, env={"SCHED_URL": url})
        assert "/login" not in project.output_of(scheduler)
        project.until(proxy.is_up)

        link = project.sched("login").stdout.strip()
        welcome = proxy.open("GET", link.removeprefix(url))
        cookie, *attributes = welcome.headers["Set-Cookie"].split("; ")
        assert {"Secure", "HttpOnly", "SameSite=Strict"} <= {*attributes}
        assert not welcome.headers["Location"].startswith("http:")
        assert "Set-Cookie" not in proxy.open("GET", link.removeprefix(url)).headers

        with proxy.open("GET", "/api/v1/events/stream", Cookie=cookie) as stream:
            assert any(line.startswith(b"event: jobs") for line in stream)
            pause = ("POST", "/api/v1/pause", json.dumps({"job": "copy"}))
            assert proxy.open(*pause, Cookie=cookie, Origin="https://other.example").status == 403
            assert proxy.open(*pause, Cookie=cookie, Origin=url).status == 200
            assert any(b"job.paused" in line for line in stream)

        token = project.sched("token", "create", "deploy", "--role", "admin").stdout.strip()
        largest = max(ROUTES, key=lambda route: route.max_body_bytes)
        padded = b"{}".ljust(largest.max_body_bytes)
        path, bearer = f"/api/v1{largest.path}", f"Bearer {token}"
        assert "error" in json.load(
            refused := proxy.open("POST", path, padded, Authorization=bearer)
        )
        assert refused.status == 400, "it got through, and lacks only its fields"

        laptop = make_project("laptop")
        laptop.env |= {"SCHED_SERVER": url, "SCHED_TOKEN": token}
        laptop.env["SSL_CERT_FILE"] = str(proxy.certificate)
        laptop.write("big.sql", f"/* {'x' * 2**21} */ INSERT INTO a SELECT * FROM b;")
        laptop.sched("connection", "add", "dw")
        laptop.sched("import", "queries", "big.sql", "--connection", "dw")
        laptop.sched("resume", "copy")
        laptop.sched("rerun", "copy")
        assert laptop.sched("logs", "copy").stdout == "copying\n"
        assert "0 problems" in laptop.sched("doctor").stdout
    assert "/login" in proxy.log.read_text()
    assert link.partition("=")[2] not in proxy.log.read_text()
