"""Commands on workers, with a real PostgreSQL and a real Redis."""

import select
import shutil
import signal
from contextlib import ExitStack, closing

import pytest

from scheduler.store.workers import LEADER_CHANNEL, RESULTS, WORKER_CHANNEL
from tests.project import gate

pytestmark = pytest.mark.parametrize("store_kind", ["postgresql"], indirect=True)


def job(command, source, **more):
    return {"command": command, "inputs": source, **more}


def test_jobs_on_a_worker_behave_as_they_do_locally(project, cluster):
    in_turn = "mkdir .turn; sleep 0.05; rmdir .turn"
    project.write("raw", "n\n1\n")
    project.define(
        {
            "tell": job(f"env > .env; echo key $KEY; {gate('tell')}", "raw", secrets="KEY"),
            "keyless": job("true", "raw", secrets="ONLY_ON_SCHEDULER"),
            "slow": job("sleep 60", "raw", timeout="0.2s"),
            "good": job('cp raw "$SCHED_OUTPUT"', "raw", outputs="good.csv", atomic=True),
            "bad": job('echo n > "$SCHED_OUTPUT"', "raw", outputs="bad.csv", atomic=True),
            "tree": job("mkdir -p tree/a; cp raw tree/a/", "raw", outputs="tree/"),
            "one": job(in_turn, "raw", pool="single"),
            "other": job(in_turn, "raw", pool="single"),
            "stream": {"command": gate("stream"), "streaming": True},
        },
        pools={"single": 1},
        checks={name: ["row_count(1, 9)"] for name in ("good.csv", "bad.csv")},
    )
    project.up(env={"ONLY_ON_SCHEDULER": "1", "KEY": "the-schedulers"})
    worker = project.worker("-j", "3", env={"KEY": "hunter2"})
    telling, stream = project.reach("tell"), project.reach("stream")
    cluster.until_runs(
        **{name: ["succeeded"] for name in ("good", "tree", "one", "other")},
        **{name: ["failed"] for name in ("keyless", "slow", "bad")},
    )
    runs = {run["job"]: run for run in project.json("runs")}
    assert {run["worker"] for run in runs.values()} == {worker.name}
    assert "ONLY_ON_SCHEDULER is not set on its worker" in runs["keyless"]["error"]
    assert runs["slow"]["error"].startswith("timed out")
    assert (project.read("good.csv"), project.read("bad.csv")) == ("n\n1\n", None)

    assert "KEY=hunter2" in project.read(".env")
    assert "s3cret" not in project.read(".env")
    assert "hunter2" not in str(cluster.sql("SELECT * FROM claims"))
    assert project.sched("logs", "tell").stdout.startswith("key ***")
    (listed,) = project.json("workers")
    assert (listed["name"], listed["in_use"], listed["slots"]) == (worker.name, 1, 3)

    # A stream is no reason to wait, and a batch command is.
    worker.terminate()
    project.until_gone(stream)
    cluster.until_why("stream", "its workers are draining")
    assert telling.is_running()
    # Each side would find out by its next look, so only listening shows that it is told at once.
    with cluster.store() as store, ExitStack() as stack:
        to_workers, to_leader = (
            stack.enter_context(closing(store.listen(channel)))
            for channel in (WORKER_CHANNEL, LEADER_CHANNEL)
        )
        project.sched("cancel", "tell")
        project.until(lambda: RESULTS.encode() in to_leader.hear())
        assert select.select([to_workers], [], [], 0)[0]
    assert (cluster.runs("tell"), worker.wait(30)) == (["cancelled"], 0)
    assert cluster.sql("SELECT name FROM workers UNION SELECT queue FROM claims") == []
    project.until(lambda: not list((project.root / ".sched/live").iterdir()))


def test_a_task_stays_queued_until_a_worker_of_its_queue_has_a_slot(project, cluster):
    project.write("raw", "1")
    project.define(
        {
            "clean": job("cp raw clean", "raw", outputs="clean"),
            "train": job(gate("train"), "clean", queue="gpu", priority=1),
            "score": job("true", "clean", queue="gpu"),
        }
    )
    project.up()
    cluster.until_why("clean", "no worker serves queue default")
    assert [step["action"] for step in project.json("run", "--dry-run")] == ["runs"] * 3
    project.worker()
    waiting = cluster.until_why("train", "no worker serves queue gpu")
    assert (waiting["state"], waiting["remedy"]) == ("queued", "sched worker --queue gpu")
    project.write("raw", "2")  # a reader that cannot start does not keep its writer waiting
    cluster.until_runs(clean=["succeeded"] * 2, train=[])

    gpu = project.worker("--queue", "gpu", "-j", "1")
    training = project.reach("train")
    assert cluster.until_why("score", "a worker of queue gpu (1 slot)")["state"] == "queued"
    gpu.send_signal(signal.SIGINT)
    project.until_printed(gpu, "takes no more runs")
    gpu.send_signal(signal.SIGINT)
    assert gpu.wait(30) == 0
    project.until_gone(training)
    cluster.until_runs(train=["lost"], score=[])


def test_a_message_for_a_run_that_was_paused_or_cancelled_starts_nothing(project, cluster):
    names = ("paused", "cancelled", "first", "second")
    project.define({name: job(f"echo {name} >> .ran", "raw") for name in names})
    project.up()
    worker = project.worker()
    worker.send_signal(signal.SIGSTOP)
    project.write("raw", "1")
    project.until(lambda: len(cluster.sql("SELECT * FROM claims")) == len(names))
    offered = [run_id for (run_id,) in cluster.sql("SELECT run_id FROM claims")]
    project.sched("cancel", "cancelled")
    project.sched("pause", "paused")
    with cluster.broker_server.client() as redis:
        redis.flushall()
    cluster.send(*offered)
    worker.send_signal(signal.SIGCONT)
    cluster.until_runs(first=["succeeded"], second=["succeeded"], paused=[])
    assert sorted(project.read(".ran").split()) == ["first", "second"]


def test_setting_or_unsetting_the_broker_repeats_no_running_command(project, cluster):
    project.write("a", "1")
    project.define({name: job(f"echo {name} >> .ran; {gate(name)}", name) for name in "ab"})
    local = project.up(env={"SCHED_BROKER_URL": ""})
    project.reach("a")
    local.terminate()
    dispatching = project.up()
    worker = project.worker()
    project.write("b", "1")
    project.reach("b")
    dispatching.terminate()
    project.up(env={"SCHED_BROKER_URL": ""})
    project.open("a")
    project.open("b")
    cluster.until_runs(a=["succeeded"], b=["succeeded"])
    assert project.read(".ran") == "a\nb\n"
    assert [run["worker"] for run in project.json("runs")] == [worker.name, None]


def test_a_worker_refuses_a_copy_of_the_workspace_and_another_release(project, cluster):
    project.define({"copy": job("touch .ran", "raw")})
    project.write("raw", "1")
    project.up()
    shutil.copytree(project.root, project.root / "elsewhere", ignore=lambda *_: ["bell"])
    refusal = project.sched("worker", cwd="elsewhere", code=2).stderr
    assert "the scheduler does not see the files written here" in refusal
    assert project.ran() == []

    worker = project.worker()
    cluster.sql("UPDATE alembic_version SET version_num = 'later'")
    assert worker.wait(30) == 2
    assert "Upgrade sched here too" in project.output_of(worker)
    assert "another release" in project.sched("worker", code=2).stderr
    assert cluster.sql("SELECT * FROM alembic_version") == [("later",)]
