"""What `sched doctor` finds, and that it goes on where the store does not."""

import os
import socket
import sqlite3
import time
from contextlib import closing

import msgspec
import pytest

from scheduler.operations.doctor.examining import examine
from scheduler.operations.workspace import Workspace
from tests.served import Served
from tests.servers import NOWHERE, free_port

pytestmark = pytest.mark.sqlite_only


def ills(findings):
    """By subject, the text and remedy of each problem."""
    found = {}
    for each in findings:
        assert (each["state"] == "ok") == (each["remedy"] is None), each
        if each["state"] == "problem":
            said = f"{each['text']} {each['remedy']}\n"
            found[each["subject"]] = found.get(each["subject"], "") + said
    assert "s3cret" not in str(findings)
    return found


def examined(root):
    """In this process, whose limits and clock a story can change."""
    workspace = Workspace(root, root)
    try:
        return ills(msgspec.to_builtins(examine(workspace).findings))
    finally:
        workspace.opener.store.close()


def test_each_thing_outside_is_tried_with_the_schedulers_variables(project_on, postgres_url, hook):
    project = project_on("project")
    project.write("notes.db", "no database")
    project.define(
        {
            "load": {"command": "true", "secrets": ["GIVEN", "FORGOTTEN"]},
        },
        connections={
            "good": {"url": "${WAREHOUSE}"},
            "wrong": {"url": postgres_url.replace("s3cret", "s3cret-not")},
            "unset": {"url": f"postgresql://etl:${{UNSET}}@{NOWHERE}/dw"},
            "file": {"url": "sqlite:///notes.db"},
        },
        subscriptions={"down": {"url": hook.url()}, "blank": {"url": hook.url("${UNSET}")}},
    )
    hook.status["hook"] = 500
    project.sched("subscription", "test", "down", code=1)
    project.env |= {"GIVEN": "s3cret", "WAREHOUSE": postgres_url}
    served = Served(project)
    del project.env["GIVEN"], project.env["WAREHOUSE"]

    found = ills(project.json("doctor", code=1)["findings"])
    assert found.keys() == {"secrets", "notifications"} | {
        f"connection {name}" for name in ("wrong", "unset", "file")
    }
    assert found["secrets"].startswith("FORGOTTEN is not set for the scheduler")
    assert "GIVEN" not in found["secrets"]
    assert "password authentication failed" in found["connection wrong"]
    assert "${UNSET}" in found["connection unset"]
    assert "names UNSET" in found["notifications"]
    assert "sched subscription test down" in found["notifications"]
    assert ills(served.get("doctor")["findings"]) == found


def test_the_machine_is_held_against_what_is_needed(project_on, tmp_path, monkeypatch):
    project = project_on("project")
    for number in range(30):
        project.write(f"raw/{number}/file", "")
    with socket.create_server(("127.0.0.1", 0)) as mute:
        url = f"postgresql://etl:s3cret@127.0.0.1:{mute.getsockname()[1]}/dw"
        project.define({"load": {"command": "true", "inputs": "raw/"}})
        assert "0 problems" in project.sched("doctor").stdout
        project.sched("connection", "add", "mute", url)

        (tmp_path / "max_user_watches").write_text("20")
        (tmp_path / "max_user_instances").write_text("100000")
        usage = os.statvfs(tmp_path)
        full = os.statvfs_result([*usage[:5], 1000, 5, 5, *usage[8:]])
        now = time.time
        monkeypatch.setattr("scheduler.operations.doctor.watcher.LIMITS", tmp_path)
        monkeypatch.setattr("scheduler.operations.doctor.outside.PATIENCE_S", 0.2)
        monkeypatch.setattr("scheduler.operations.doctor.store.PATIENCE_S", 0.2)
        monkeypatch.setattr("os.statvfs", lambda _: full)
        monkeypatch.setattr("resource.getrlimit", lambda _: (64, 64))
        monkeypatch.setattr("time.time", lambda: now() - 3600)
        with closing(sqlite3.connect(project.root / ".sched/sched.db")) as writer:
            writer.execute("BEGIN IMMEDIATE")
            found = examined(project.root)
    assert "needs 32 of 20 inotify watches" in found.pop("watcher")
    assert "5 inodes" in found.pop("disk")
    assert "ulimit -n" in found.pop("open files")
    assert "in the future" in found.pop("clock")
    assert "kept all writers out" in found.pop("latency")
    assert "no answer within 200ms" in found.pop("connection mute")
    assert found == {}


def test_it_goes_on_where_the_store_does_not(project_on, monkeypatch):
    def doctor():
        return examined(project.root)

    project = project_on("project")
    project.define({"a": {"command": "true"}})
    file = project.root / ".sched/sched.db"
    project.write(".sched/logs/0/7.log", "")
    assert "logs go up to run 7 and the store to run 0" in doctor()["integrity"]

    with closing(sqlite3.connect(file)) as store:
        (page,) = store.execute("SELECT rootpage FROM sqlite_master WHERE name = 'runs'").fetchone()
    with file.open("r+b") as opened:
        opened.seek((page - 1) * 4096)
        opened.write(b"\xff" * 4096)
    assert "is damaged" in doctor()["integrity"]
    file.write_text("notes")
    assert "sched restore" in doctor()["store"]
    assert file.read_text() == "notes"

    monkeypatch.setenv("SCHED_DATABASE_URL", f"postgresql://me:s3cret@127.0.0.1:{free_port()}/db")
    monkeypatch.setenv("SCHED_BROKER_URL", f"redis://:s3cret@127.0.0.1:{free_port()}")
    assert doctor().keys() == {"store", "broker"}
    project.write(".sched/config.toml", "slot = 3")
    assert "slots" in ills(project.json("doctor", code=1)["findings"])["settings"]


@pytest.fixture
def with_queues(project_on, postgres_server, redis_server):
    project = project_on("project", postgres_server.new_store())
    project.env["SCHED_BROKER_URL"] = redis_server.url
    project.define(
        {
            "train": {"command": "true", "queue": "gpu", "secrets": ["KEY"]},
            "load": {"command": "true", "secrets": ["KEY"]},
        }
    )
    return project


def test_queues_that_nobody_serves_and_a_clock_that_differs(with_queues, monkeypatch):
    now = time.time
    monkeypatch.setenv("SCHED_BROKER_URL", with_queues.env["SCHED_BROKER_URL"])
    monkeypatch.setenv("SCHED_DATABASE_URL", with_queues.env["SCHED_DATABASE_URL"])
    monkeypatch.setattr("time.time", lambda: now() + 600)
    found = examined(with_queues.root)
    assert "10m ahead of the database's" in found.pop("clock")
    assert "so train cannot run. Run `sched worker --queue gpu`" in found.pop("workers")
    assert found == {}


@pytest.mark.slow
def test_a_worker_serves_its_queue_and_has_its_own_secrets(with_queues):
    with_queues.up(env={"KEY": "1"})
    worker = with_queues.worker()
    found = ills(with_queues.json("doctor", code=1)["findings"])
    assert "default" not in found.pop("workers")
    assert f"for worker {worker.name}, and is needed by load." in found.pop("secrets")
    assert found == {}
