"""Starting and stopping the scheduler and its server."""

import json
import os
import pty
import re
import select
import shutil
import signal
import socket
import subprocess
import sys
from contextlib import closing
from http.client import HTTPConnection

import psutil
import pytest

from tests.engine.stage import endings, step
from tests.project import SCHED, gate


def port_of(project, up):
    return int(re.search(r"http://127\.0\.0\.1:(\d+)", project.output_of(up))[1])


def get(port, path, **headers):
    with closing(HTTPConnection("127.0.0.1", port, timeout=30)) as connection:
        connection.request("GET", path, headers=headers)
        response = connection.getresponse()
        return response.status, json.load(response)


def listening(project, up):
    processes = [psutil.Process(up.pid), *project.children_of(up)]
    return sorted({each.laddr.ip for process in processes for each in process.net_connections()})


def test_healthz_answers_on_loopback_and_only_under_its_own_name(project):
    project.define({})
    up = project.serve()
    port = port_of(project, up)
    assert listening(project, up) == ["127.0.0.1"]

    status, health = get(port, "/healthz")
    assert (status, health["status"], health["leading"]) == (200, "ok", True)
    assert get(port, "/healthz", Host=f"localhost:{port}")[0] == 200
    assert get(port, "/healthz", Host="elsewhere.example")[0] == 400
    assert get(port, "/nothing")[0] == 404


@pytest.mark.sqlite_only
def test_a_second_scheduler_and_a_busy_port_are_refused(project):
    project.define({})
    with socket.create_server(("127.0.0.1", 0)) as taken:
        refusal = project.sched("up", "--port", taken.getsockname()[1], code=2)
    assert "--no-web" in refusal.stderr

    up = project.up()
    assert listening(project, up) == []
    assert f"already up (process {up.pid})" in project.sched("up", "--no-web", code=2).stderr


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT, signal.SIGKILL])
def test_a_signal_stops_the_scheduler_and_its_server_but_no_command(project, number):
    project.write("raw", "1")
    project.define({"job": step("raw", "out", gate("g"))})
    up = project.serve()
    shell = project.reach("g")
    (server,) = set(project.children_of(up)) - {shell.parent()}

    os.killpg(up.pid, number)
    assert up.wait() == (-number if number == signal.SIGKILL else 0)
    project.until_gone(server)
    project.open("g")
    project.until_reads("out", "1")


def test_down_leaves_commands_running_and_drain_waits_for_them(project):
    project.write("raw", "1")
    steps = {"first": step("raw", "mid", gate("g")), "second": step("mid", "out")}
    project.define(steps | {"stream": {"command": gate("never"), "streaming": True}})
    up = project.up()
    shell, stream = project.reach("g"), project.reach("never")
    assert project.json("down") == {"stopped": True}
    assert (up.wait(), shell.is_running(), stream.is_running()) == (0, True, True)

    up = project.up()
    down = project.spawn("down", "--drain")
    project.until_printed(up, "scheduler.draining")
    project.open("g")
    assert (down.wait(), up.wait()) == (0, 0)
    assert endings(project, "first") == [("succeeded", 0)]
    assert project.read("out") is None
    # A stream that was left would stand in the way of a move to another store.
    assert [state for state, _ in endings(project, "stream")] == ["cancelled"]
    assert [e["text"] for e in project.json("events") if e["kind"] == "run.cancelled"] == [
        "cancelled"
    ]
    assert project.json("down") == {"stopped": False}


@pytest.mark.sqlite_only
def test_up_waits_for_a_foreground_run_and_then_takes_over(project):
    project.write("raw", "1")
    project.define({"job": step("raw", "out", gate("g"))})
    run = project.spawn("run")
    project.reach("g")
    up = project.spawn("up", "--no-web")
    project.until_printed(up, "Waiting")
    project.open("g")
    assert run.wait() == 0
    project.write("raw", "2")
    project.until_reads("out", "2")


@pytest.mark.parametrize("hangs_up", [True, False], ids=["closed", "full"])
def test_a_reader_that_leaves_after_ready_neither_ends_nor_traps_the_scheduler(project, hangs_up):
    project.define({"job": step("raw", "out")})
    read_end, write_end = os.pipe()
    with open(read_end) as printed, open(write_end, "wb", buffering=0) as pipe:
        command = [SCHED, "up", "--no-web"]
        up = subprocess.Popen(command, cwd=project.root, env=project.env, stdout=pipe)
        assert "ready" in printed.readline()
        if hangs_up:
            printed.close()
        while not hangs_up and select.select([], [pipe], [], 0)[1]:
            pipe.write(b"\n" * 512)

        for content in "123":
            project.write("raw", content)
            project.until_reads("out", content)
        up.terminate()
        assert up.wait(30) == 0


@pytest.mark.sqlite_only
def test_a_scheduler_stops_when_its_workspace_is_made_afresh(project):
    project.define({"old": step("raw", "out")})
    up = project.up()
    up.send_signal(signal.SIGSTOP)
    shutil.rmtree(project.root / ".sched")
    project.define({})
    project.write("raw", "1")
    up.send_signal(signal.SIGCONT)
    assert up.wait() == 2
    assert project.read("out") is None


def test_the_server_loads_no_parser_until_it_has_sql_to_read():
    asked = "import sys, scheduler.server.app; sys.exit('sqlglot' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", asked]).returncode == 0


def test_a_login_link_goes_to_a_terminal_and_not_into_a_log(project):
    project.sched("init")
    up = project.serve()
    assert "`sched login`" in project.output_of(up)
    assert "code=" not in project.output_of(up)
    project.sched("down")

    screen, terminal = pty.openpty()
    command = [*project.command, "up", "--port", "0"]
    up = subprocess.Popen(command, cwd=project.root, env=project.env, stdout=terminal)
    os.close(terminal)
    try:
        with open(screen) as lines:
            assert "is ready" in lines.readline()
            assert any("/login?code=" in line for line in lines)
    finally:
        up.terminate()
        up.wait()
