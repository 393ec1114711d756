import os
import signal
import socket

import psutil
import pytest


@pytest.mark.sqlite_only
def test_the_demo_breaks_a_pipeline_and_recovers_it(project):
    printed = project.sched("demo", "tour").stdout
    assert "Recover with: sched rerun payments" in printed
    assert {task["state"] for task in project.json("status", cwd="tour")} == {"ok"}
    assert "Name an empty folder" in project.sched("demo", "tour", code=2).stderr
    assert "sched demo --serve" in printed


@pytest.mark.sqlite_only
def test_the_served_demo_has_a_failure_that_one_rerun_recovers(project):
    demo = project.spawn("demo", "tour", "--serve", "--port", "0")
    project.until(lambda: "sched login" in project.output_of(demo), timeout_s=120)
    states = {task["job"]: task["state"] for task in project.json("status", cwd="tour")}
    assert states["finance/exchange_rates"] == "failed"
    assert states["finance/sales"] == states["finance/board_report"] == "blocked"
    assert any(run["attempt"] == 2 for run in project.json("runs", "--limit", "0", cwd="tour"))

    def kinds_since_it_is_up():
        kinds = [event["kind"] for event in project.json("events", "--limit", "0", cwd="tour")]
        return kinds[kinds.index("scheduler.started") :]

    project.until(lambda: "run.succeeded" in kinds_since_it_is_up())

    project.sched("rerun", "finance/exchange_rates", cwd="tour")
    assert "CHF" in project.read("tour/marts/rates.csv")

    os.killpg(demo.pid, signal.SIGINT)
    assert demo.wait() == 0
    project.until(lambda: not processes_of(project), timeout_s=10)


def test_the_demo_refuses_a_busy_port_before_it_writes_anything(project):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        refusal = project.sched("demo", "tour", "--serve", "--port", port, code=2)
    assert f"cannot serve on port {port}" in refusal.stderr
    assert not (project.root / "tour").exists()


def processes_of(project):
    environments = (each.info["environ"] or {} for each in psutil.process_iter(["environ"]))
    return [env for env in environments if env.get("TEST_PROJECT") == str(project.root)]
