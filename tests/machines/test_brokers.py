"""Messages, assignments and settings, without a scheduler."""

import json
import ssl
import sys
import time
from contextlib import closing

import pytest

from scheduler.core.definitions import Definition, Definitions, Job
from scheduler.core.errors import RefusedError
from scheduler.core.inheritance import inherited
from scheduler.engine.settings import load_settings
from scheduler.execution.assignments import Assignment
from scheduler.execution.protocol import Exit
from scheduler.execution.workers import results
from scheduler.execution.workers.broker import Broker, Intake, Sender

STORE = {"SCHED_DATABASE_URL": "postgresql://sched@db.invalid/sched"}


def test_a_worker_takes_only_its_own_stores_messages_and_only_for_free_slots(project, redis_server):
    ours, theirs = Broker(redis_server.url, "ours"), Broker(redis_server.url, "theirs")
    redis, taken = redis_server.client(), []
    with closing(Sender(ours)) as sender, closing(Sender(theirs)) as stranger:
        stranger.send(9, "default")
        for run_id in (1, 2, 3):
            sender.send(run_id, "default")
        project.until(lambda: redis.llen("sched.ours.default") == 3)
        project.until(lambda: redis.llen("sched.theirs.default"))
    message = json.loads(redis.lindex("sched.ours.default", 0))
    assert (message["content-type"], message["headers"]["task"]) == (
        "application/json",
        "sched.run",
    )

    with closing(Intake(ours, ["default"], lambda: None)) as intake:
        intake.allow(2)
        project.until(lambda: taken.extend(intake.take()) or len(taken) == 2)
        project.until(lambda: not redis.exists("sched.ours:unacked"))
    assert taken == [1, 2]
    assert redis.llen("sched.ours.default") == redis.llen("sched.theirs.default") == 1


def test_an_assignment_follows_the_workspace_to_another_mount():
    assignment = Assignment(
        run_id=1,
        definition=Definition(1, 1, "load", Job(command="true")),
        root="/srv/dw",
        variables={"SCHED_KEY_FILE": "/srv/dw/key"},
        locations={"SCHED_INPUT": "/srv/dw/a\n/srv/dw/b", "SCHED_OUTPUT": "/srv/dw2/out"},
        folders=["/srv/dw"],
        inputs=["/srv/dw/caf\udce9", "s3://bucket/srv/dw/a"],
        changed=[],
    )
    moved = Assignment.from_text(assignment.as_text()).moved_to("/mnt")
    assert moved.locations == {"SCHED_INPUT": "/mnt/a\n/mnt/b", "SCHED_OUTPUT": "/srv/dw2/out"}
    assert (moved.folders, moved.inputs) == (["/mnt"], ["/mnt/caf\udce9", "s3://bucket/srv/dw/a"])
    assert moved.variables == assignment.variables


def test_a_results_times_do_not_depend_on_the_workers_clock(monkeypatch):
    monkeypatch.setattr(time, "time", lambda: 5000.0)
    text = results.write(Exit.without_status(1, "exited")._replace(started_at=4990.0))
    monkeypatch.setattr(time, "time", lambda: 100.0)
    result = results.read(text, age_s=2)
    assert (result.started_at, result.ended_at) == (88, 98)


def test_a_job_does_not_inherit_the_variable_that_holds_the_stores_password():
    assert inherited(STORE | {"PGPASSWORD": "a"}, Definitions()) == {}
    with_its_own = {"SCHED_DATABASE_URL": "postgresql://sched:b@db.invalid/x", "PGPASSWORD": "a"}
    assert inherited(with_its_own, Definitions()) == {"PGPASSWORD": "a"}
    with_a_key = with_its_own | {"SCHED_DATABASE_URL": "postgresql://db.invalid/x?sslpassword=b"}
    assert inherited(with_a_key, Definitions()) == {}


@pytest.mark.parametrize(
    ("environ", "words"),
    [
        ({"SCHED_BROKER_URL": "redis://broker.invalid"}, "need a PostgreSQL store"),
        (STORE | {"SCHED_BROKER_URL": "sqs://key:hunter2@broker.invalid"}, "write it like"),
        (STORE | {"SCHED_BROKER_URL": "redis://:hunter2@x@broker.invalid"}, "%40"),
        (STORE | {"SCHED_BROKER_URL": "redis://:hunter2;x@broker.invalid"}, "%3B"),
        (STORE | {"SCHED_BROKER_URL": "redis://broker.invalid/0?health=1"}, "takes parameters"),
        (STORE | {"SCHED_BROKER_URL": "redis://"}, "write it like"),
        ({"SCHED_WORKER_TIMEOUT": "1s"}, "at least 3s"),
    ],
)
def test_settings_that_cannot_work_are_refused(tmp_path, environ, words):
    with pytest.raises(RefusedError, match=words) as refusal:
        load_settings(tmp_path, environ)
    assert "hunter2" not in str(refusal.value)


def test_a_missing_extra_is_named(tmp_path, monkeypatch):
    settings = load_settings(tmp_path, STORE | {"SCHED_BROKER_URL": "redis://broker.invalid"})
    monkeypatch.setitem(sys.modules, "celery", None)
    with pytest.raises(RefusedError, match=r"sched-workflows\[celery\]"):
        settings.require_celery()


def test_a_private_authority_in_the_url_leaves_the_certificate_checked(tmp_path):
    url = "rediss://:a%3Bb@broker.invalid/0?ssl_ca_certs=/ca.pem"
    settings = load_settings(tmp_path, STORE | {"SCHED_BROKER_URL": url})
    unopened = Broker(settings.broker_url, "ours").connection()
    checks = {"ssl_cert_reqs": ssl.CERT_REQUIRED, "ssl_check_hostname": True}
    assert (unopened.password, unopened.ssl) == ("a;b", {"ssl_ca_certs": "/ca.pem"} | checks)
    assert Broker("amqps://broker.invalid", "ours").connection().ssl["cert_reqs"]
