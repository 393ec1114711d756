"""What a worker's runs live through, and what they do not."""

import signal
import time

import pytest

from scheduler.execution.workers.broker import REDELIVERY_S
from tests.machines.cluster import Cluster
from tests.project import gate
from tests.servers import Postgres, RabbitMQ, Redis

pytestmark = pytest.mark.parametrize("store_kind", ["postgresql"], indirect=True)


def counted(name, **more):
    return {"command": f"echo {name} >> .ran; {gate(name)}", "inputs": name, **more}


@pytest.mark.parametrize("kind", [Redis, pytest.param(RabbitMQ, marks=pytest.mark.slow)])
def test_a_long_run_outlasts_restarts_and_repeated_messages_and_runs_once(project, kind):
    with Postgres() as database, kind() as broker:
        project.env["SCHED_DATABASE_URL"] = database.url
        cluster = Cluster(project, broker)
        project.write("long", "1")
        project.define({"long": counted("long"), "next": counted("next"), "last": counted("last")})
        leader, worker = project.up(), project.worker("-j", "2")
        command, began_s = project.reach("long"), time.monotonic()
        cluster.send(1, 1, 99)

        broker.stop()
        project.until_printed(worker, "cannot reach the broker")
        project.write("next", "1")
        assert cluster.until_why("next", "broker")["state"] == "queued"
        broker.start()
        project.reach("next")

        project.write("last", "1")  # both slots are taken
        cluster.until_why("last", "2 slots")
        database.stop()
        project.open("next")
        project.until_printed(worker, "cannot reach the store")
        database.start()
        project.reach("last")

        leader.kill()
        project.open("last")
        project.up()
        project.until(lambda: time.monotonic() > began_s + 2 * REDELIVERY_S)
        assert command.is_running()
        project.open("long")
        cluster.until_runs(long=["succeeded"], next=["succeeded"], last=["succeeded"])
        assert project.read(".ran") == "long\nnext\nlast\n"
        assert "s3cret" not in project.output_of(worker)


def test_a_run_is_tried_again_only_once_its_lost_workers_command_is_gone(project, cluster):
    def alone(name):
        # The first attempt ignores TERM, and holds a lock for as long as any of it lives.
        first = f"trap '' TERM; {gate(name)}"
        command = f"exec 9> .{name}.lock; flock -n 9; [ $SCHED_ATTEMPT = 2 ] || {{ {first}; }}"
        return {"command": command, "inputs": "raw", "queue": name, "retries": 1, "retry_delay": 0}

    names = ("frozen", "killed", "wiped")
    project.write("raw", "1")
    project.define(
        {name: alone(name) for name in names} | {"ends": counted("ends", queue="killed")}
    )
    project.write("ends", "1")
    project.up()
    hasty = {"SCHED_WORKER_TIMEOUT": "6s"}
    frozen, killed, wiped = (project.worker("--queue", name, env=hasty) for name in names)
    for name in (*names, "ends"):
        project.reach(name)
    keeper = cluster.keeper_of(wiped)
    frozen.send_signal(signal.SIGSTOP)
    killed.kill()
    wiped.kill()
    keeper.kill()
    project.open("ends")
    project.worker(*(f"--queue={name}" for name in names))
    cluster.until_runs(ends=["succeeded"], **{name: ["lost", "succeeded"] for name in names})

    project.until(lambda: len(cluster.sql("SELECT * FROM workers")) == 1)
    frozen.send_signal(signal.SIGCONT)
    project.until_printed(frozen, "is ready", times=2)
    assert frozen.name not in [worker["name"] for worker in project.json("workers")]
