"""Runs that are recorded before their slot is free."""

import signal
from datetime import datetime
from itertools import pairwise

from scheduler.engine.running.pace import HORIZON_S, Pace
from tests.project import gate


def test_only_a_streak_of_quick_runs_launches_ahead():
    pace = Pace(slots=2)
    assert pace.ahead == 0
    for _ in range(50):
        pace.note(HORIZON_S / 8.5)
    assert pace.ahead == 16
    assert 0 < pace.lull_s(launched=10) < HORIZON_S
    assert pace.lull_s(launched=2) == 0
    pace.note(1.0)
    assert pace.ahead == 0


def test_quick_jobs_behind_a_slow_one_keep_to_their_slot_and_run_once(project):
    def quick(name, priority):
        return {"command": f"echo {name} >> trace", "shell": "sh", "priority": priority}

    jobs = {f"early{n}": quick(f"early{n}", 2) for n in range(60)}
    jobs |= {f"late{n}": quick(f"late{n}", 0) for n in range(10)}
    project.define(jobs | {"slow": {"command": gate("slow"), "priority": 1}})
    run = project.spawn("run", "-j", "1")
    project.reach("slow")

    def running():
        return [job for job, state in project.states().items() if state == "running"]

    project.until(lambda: running() == ["slow"])
    project.open("slow")
    assert run.wait() == 0
    assert sorted(project.read("trace").split()) == sorted(jobs)
    runs = project.json("runs", "--limit", "0")
    assert sorted(each["job"] for each in runs) == sorted([*jobs, "slow"])
    spans = sorted([datetime.fromisoformat(r[k]) for k in ("started_at", "ended_at")] for r in runs)
    assert all(earlier[1] <= later[0] for earlier, later in pairwise(spans))


def test_ctrl_c_fails_no_job_that_never_began(project):
    jobs = {f"job{n}": {"command": f"echo job{n} >> trace", "shell": "sh"} for n in range(1500)}
    project.define(jobs)
    run = project.spawn("run", "-j", "1")
    project.until(lambda: (project.read("trace") or "").count("\n") > 60)
    run.send_signal(signal.SIGINT)
    assert run.wait() == 130
    assert list(project.states().values()).count("failed") <= 1
