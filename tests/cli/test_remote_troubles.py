"""What lies between a command and its server: tokens, proxies, TLS and restarts."""

import json
import os
import signal
import socket
import ssl
import subprocess
import sys
import threading
from contextlib import closing, contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from click.shell_completion import ShellComplete

from scheduler.cli.main import sched
from scheduler.server import client, transport
from tests.cli.typed import typed
from tests.project import Project, gate
from tests.served import Served, send

JOBS = {
    "slow": {"command": f"echo one; {gate('slow')}; echo two", "when": "manual"},
    "stuck": {"command": gate("stuck"), "when": "manual"},
    "quick": {"command": "env; seq 200000", "when": "manual"},
    "feed": {"command": "true", "inputs": "kafka://orders", "paused": True},
}


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    with closing(Project(tmp_path_factory.mktemp("remote") / "project")) as project:
        project.define(JOBS)
        project.env["SCHED_TOKEN"] = "left-in-the-shell"
        yield Served(project)


@pytest.fixture
def remote(served, tmp_path):
    def command(words, code=0, role="admin", folder=".", **env):
        token = served.token(role)
        env = {"SCHED_SERVER": served.url, "SCHED_TOKEN": token} | env
        exit_code, printed, remarks = typed(words, tmp_path / folder, env)
        assert exit_code == code, printed + remarks
        assert token not in printed + remarks
        return printed + remarks

    return command


@contextmanager
def proxy(answer, tls=None):
    """`answer` is given each request, and returns status, headers and body, or None to hang up."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            if (size := int(self.headers.get("Content-Length", 0))) > 2**20:
                return
            self.body = self.rfile.read(size) or None
            if reply := answer(self):
                self.send_response_only(reply[0])
                for name, value in reply[1].items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(reply[2])

        do_POST = do_GET  # noqa: N815

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield f"{'https' if tls else 'http'}://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


def passed_on(served, request):
    return send(served.port, request.command, request.path, request.body, **request.headers)


def test_each_role_gets_as_far_as_it_may_and_is_told_what_it_lacks(remote):
    assert "slow" in remote("jobs", role="viewer")
    assert 'needs the role operator, and "test-viewer"' in remote("rerun quick", 2, "viewer")
    assert "needs the role admin" in remote("unregister quick", 2, "operator")
    assert "needs the role viewer" in remote("status", 2, "reporter")
    assert "New version" in remote("notify kafka://orders", role="reporter")
    assert "by test-reporter" in remote("events")


def test_wrong_settings_are_named_and_no_token_is_shown(remote, served):
    token = served.token()
    assert "SCHED_TOKEN is not set" in remote("jobs", 2, SCHED_TOKEN=None)
    assert "or it was revoked" in remote("jobs", 2, SCHED_TOKEN="mistyped")
    assert "the token alone" in remote("jobs", 2, SCHED_TOKEN=f"{token}\nmore")
    for address in (token, f"http://x:{token}@127.0.0.1", "http://127.0.0.1:99999", "127.0.0.1"):
        assert "write it like https://" in remote("jobs", 2, SCHED_SERVER=address)
    assert "could read the token" in remote("jobs", 2, SCHED_SERVER="http://sched.invalid")
    with closing(socket.socket()) as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"http://127.0.0.1:{deaf.getsockname()[1]}"
        assert "cannot be reached" in remote("rerun quick", 2, SCHED_SERVER=address)
        assert "slow" in remote("jobs", http_proxy=address, no_proxy="")


def test_another_release_is_refused_before_anything_is_done(remote, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(transport, "__version__", "7.0.0")
        assert "this command is of 7.0.0. Install" in remote("pause slow", 2)
    assert "No such job was paused" in remote("resume slow")


@pytest.mark.parametrize(
    ("status", "said"),
    [(200, "not as sched does"), (401, "not as sched does"), (413, "its limit"), (502, "a proxy")],
)
def test_a_proxy_s_own_page_is_explained_and_not_shown(remote, status, said):
    with proxy(lambda request: (status, {}, f"<html>{request.headers}".encode())) as address:
        assert said in remote("jobs", 2, SCHED_SERVER=address)


def test_a_proxy_that_hangs_up_on_a_large_body_is_suspected_of_a_limit(remote, tmp_path):
    (tmp_path / "big.sql").write_text(" " * 2**24)
    with proxy(None) as address:
        said = remote("import queries big.sql --connection dw", 2, SCHED_SERVER=address)
    assert "hung up on a body of 16" in said


def test_the_token_follows_no_redirect(remote):
    reached = []
    with proxy(reached.append) as other, proxy(lambda _: (302, {"Location": other}, b"")) as first:
        assert f"points to {other}" in remote("jobs", 2, SCHED_SERVER=first)
    assert reached == []


def test_tls_needs_an_authority_that_is_trusted(remote, served, tmp_path):
    making = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test"
    making += " -addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out ca.pem"
    subprocess.run(making.split(), cwd=tmp_path, check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(tmp_path / "ca.pem", tmp_path / "key.pem")
    with proxy(lambda request: passed_on(served, request), tls) as address:
        env = {"SCHED_SERVER": address, "no_proxy": "127.0.0.1"}
        assert "is not trusted: self" in remote("jobs", 2, **env)
        assert "holds no certificate" in remote("jobs", 2, SSL_CERT_FILE="key.pem", **env)
        assert "slow" in remote("jobs", SSL_CERT_FILE="ca.pem", **env)
    with proxy(lambda _: None) as plain:
        env["SCHED_SERVER"] = plain.replace("http", "https")
        assert "does not speak TLS" in remote("jobs", 2, **env)


def test_a_change_whose_answer_is_lost_is_not_sent_again_and_a_look_is(remote, served, monkeypatch):
    monkeypatch.setattr(client, "_RETRY_INTERVAL_S", 0)
    asked = []

    def losing(request):
        asked.append(request.path)
        reply = passed_on(served, request)
        return None if len(asked) in lost else reply

    with proxy(losing) as address:
        lost = {1}
        assert "may have been done" in remote("rerun quick", 1, SCHED_SERVER=address)
        assert asked == ["/api/v1/rerun"]
        served.project.until(lambda: served.get("runs", job="quick", state="succeeded"))
        lost = {4}
        log = remote("logs quick", SCHED_SERVER=address)
        assert log.startswith(served.project.sched("logs", "quick").stdout)
        assert "Trying again" in log
        assert "left-in-the-shell" not in log
        monkeypatch.setattr(client, "PATIENCE_S", 0)
        lost = range(len(asked) + 2, 100)
        assert "did not answer" in remote("logs quick", 1, SCHED_SERVER=address)
    assert len(served.get("runs", job="quick")) == 1


def test_lists_longer_than_a_page_come_whole(remote, served, tmp_path):
    (tmp_path / "many.yaml").write_text(json.dumps({"pools": {f"p{n}": 1 for n in range(1100)}}))
    remote("apply many.yaml")
    for limit in ("0", "1050"):
        found = json.loads(remote(f"events --json --limit {limit}"))
        assert len(found) >= 1050
        assert found == served.project.json("events", "--limit", limit)


def test_what_is_too_large_or_lies_in_the_wrong_place_is_refused(remote, served, tmp_path):
    (tmp_path / "huge.sql").write_text(" " * 2**21)
    assert "huge.sql, the request is over the limit" in remote("sql huge.sql --connection dw", 2)

    (tmp_path / "data").mkdir()
    (tmp_path / "data/jobs.yaml").write_text("jobs: {new: {command: 'true', paused: true}}")
    assert "the whole workspace" in remote("apply . --prune", 2, folder="data")
    (tmp_path / ".git").mkdir()
    assert "1 added" in remote("apply . --dry-run", folder="data")
    assert "the scheduler does not have" in remote("apply jobs.yaml", 2, folder="data")
    remote("apply data/jobs.yaml", SCHED_WORKSPACE=str(tmp_path / "data"))
    assert served.get("job", name="new")["origin"] == "jobs.yaml"


def test_names_are_completed(served, monkeypatch):
    monkeypatch.setenv("SCHED_SERVER", served.url)
    monkeypatch.setenv("SCHED_TOKEN", served.token("viewer"))
    offered = ShellComplete(sched, {}, "sched", "").get_completions(["why"], "s")
    assert [each.value for each in offered] == ["slow", "stuck"]


def test_following_outlasts_a_restart_and_ctrl_c_cancels(served, tmp_path):
    project = served.project
    with closing(Project(tmp_path / "laptop")) as laptop:
        laptop.env |= {"SCHED_SERVER": served.url, "SCHED_TOKEN": served.token("operator")}
        rerun = laptop.spawn("rerun", "slow")
        project.reach("slow")
        logs, events = laptop.spawn("logs", "slow", "-f"), laptop.spawn("events", "slow", "-f")
        laptop.until_printed(logs, "one")
        laptop.until_printed(events, "run.started")
        served.stop()
        laptop.until_printed(logs, "Trying again")
        project.open("slow")
        served.start_again()
        assert (rerun.wait(60), logs.wait(60)) == (0, 0)
        assert "1 succeeded" in laptop.output_of(rerun)
        printed = laptop.output_of(logs).splitlines()
        assert [line for line in printed if "Trying again" not in line] == ["one", "two"]
        laptop.until_printed(events, "run.succeeded")
        assert laptop.output_of(events).count("run.started") == 1

        run = laptop.spawn("run", "stuck")
        shell = project.reach("stuck")
        run.send_signal(signal.SIGINT)
        assert run.wait(60) == 130
        assert "cancelled" in laptop.output_of(run)
        project.until_gone(shell)
        assert os.listdir(laptop.root) == []


def test_commands_load_no_web_server_and_local_ones_no_http_client():
    code = (
        "import sys; from scheduler.cli.reference import reference; reference();"
        "slow = {'flask', 'werkzeug', 'requests', 'psycopg', 'scheduler.server.client'};"
        "print(slow & {*sys.modules})"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
