"""Definitions and requests that arrive while things are under way."""

import os
import signal
from itertools import count

import pytest

from tests.engine.stage import CLOCK, catch_up, endings, reader, reason, seen, step, until_seen
from tests.project import gate


def test_jobs_are_registered_paused_and_removed_while_up(project):
    project.define(CLOCK)
    project.up("--no-web", env={"SCHED_SCAN_INTERVAL": "1h"})
    project.write("far/away", "1")
    project.define({"load": reader("far/away")})
    until_seen(project, "1")

    project.sched("pause", "load")
    for content in "23":
        project.write("far/away", content)
        catch_up(project)
    project.sched("resume", "load")
    until_seen(project, "3")

    project.sched("unregister", "load")
    project.write("far/away", "4")
    catch_up(project)
    assert seen(project) == ["1", "3"]


def test_a_run_ends_under_the_definition_that_it_began_with(project):
    project.write("raw", "1")
    jobs = {"changed": step("raw", "old", gate("a")), "removed": step("raw", "gone", gate("b"))}
    project.define(jobs | {"load": reader("old"), "orphan": reader("gone", ".orphan")})
    project.up("--no-web")
    project.reach("a")
    project.reach("b")

    project.define({"changed": step("raw", "new")})
    project.sched("unregister", "removed")
    project.open("a")
    project.open("b")
    until_seen(project, "1")
    until_seen(project, "1", ".orphan")

    project.write("raw", "2")
    project.until_reads("new", "2")
    assert project.read("old") == project.read("gone") == "1"


def test_an_input_that_changes_during_a_run_makes_one_more(project):
    project.write("raw", "1")
    job = {"command": f"echo $(cat raw) >> .seen; {gate('g')}", "inputs": ["raw"]}
    project.define({"load": job, **CLOCK})
    project.up("--no-web")
    project.reach("g")
    for content in "23":
        project.write("raw", content)
        catch_up(project)
    project.open("g")
    until_seen(project, "3")
    catch_up(project)
    assert seen(project) == ["1", "3"]


def test_a_foreground_run_sees_an_input_that_changed_under_it(project):
    project.write("raw", "1")
    job = step("raw", "out") | {"command": f"cp raw out; {gate('g')}"}
    project.define({"copy": job})
    run = project.spawn("run")
    project.reach("g")
    project.write("raw", "2")
    project.open("g")
    assert (run.wait(), project.read("out")) == (0, "2")


def test_a_hot_source_does_not_starve_the_end_of_a_diamond(project):
    join = {"command": "echo $(cat left) $(cat right) >> .seen", "inputs": ["left", "right"]}
    left, right = step("raw", "left"), step("raw", "right")
    right["command"] += "; sleep 0.5"
    project.define({"left": left, "right": right, "join": join})
    up = project.up("--no-web")

    for number in count():
        project.write("raw.tmp", str(number))
        os.rename(project.root / "raw.tmp", project.root / "raw")
        project.until_printed(up, "raw: version", times=number + 1)
        if len(seen(project)) >= 2:
            break
        assert number < 300
    until_seen(project, f"{number} {number}")


def test_a_failure_blocks_its_chain_until_one_rerun_that_is_handed_over(project):
    project.write("raw", "1")
    first = step("raw", "mid", "echo partial > mid; test -e fixed")
    project.define({"first": first, "second": reader("mid"), **CLOCK})
    up = project.up("--no-web")
    project.until_printed(up, "run.failed first")
    catch_up(project)
    assert project.states() == {"first": "failed", "second": "blocked", "clock": "ok"}

    project.write("fixed", "")
    assert "2 succeeded" in project.sched("rerun", "first").stdout
    assert seen(project) == ["1"]


def test_a_stored_rerun_outlives_its_terminal_and_a_killed_scheduler(project):
    project.write("raw", "1")
    project.open("g")
    project.define({"first": step("raw", "mid", gate("g")), "second": reader("mid")})
    project.sched("run")
    for name in (".g.open", ".g.reached"):
        (project.root / name).unlink()

    project.sched("rerun", "first", "--force", "--no-wait")
    up = project.up("--no-web")
    project.reach("g")
    up.kill()
    project.open("g")
    project.up("--no-web")
    project.until(lambda: seen(project) == ["1", "1"])
    assert endings(project, "first") == [("succeeded", 0)] * 2


def test_ctrl_c_cancels_a_foreground_run(project):
    project.define({"slow": {"command": gate("g")}})
    run = project.spawn("run")
    shell = project.reach("g")
    os.killpg(run.pid, signal.SIGINT)
    assert run.wait() == 130
    assert not shell.is_running()
    assert endings(project, "slow")[0][0] == "cancelled"


@pytest.mark.both_stores
def test_ctrl_c_on_a_run_that_was_handed_over_spares_what_the_scheduler_started(project):
    project.write("raw", "1")
    project.define({"asked": {"command": gate("a")}, "unasked": step("raw", "out", gate("b"))})
    project.up("--no-web")
    run = project.spawn("run")
    asked, unasked = project.reach("a"), project.reach("b")
    os.killpg(run.pid, signal.SIGINT)
    assert run.wait() == 130
    assert (asked.is_running(), unasked.is_running()) == (False, True)


def test_two_runs_at_once_share_the_work_and_the_second_outlasts_the_first(project):
    project.write("raw", "1")
    project.define({"first": step("raw", "mid", gate("a")), "then": step("mid", "out", gate("b"))})
    short = project.spawn("run", "first")
    project.reach("a")
    events = project.spawn("events", "-f")
    long = project.spawn("run", "then")
    project.until_printed(events, "sched run then")

    project.open("a")
    assert short.wait() == 0
    project.open("b")
    assert long.wait() == 0
    assert project.ran() == ["first", "then"]


def test_retries_end_in_a_success_or_stop(project):
    project.write("raw", "1")
    retrying = {"retries": 2, "retry_delay": "0.05s"}
    flaky = step("raw", "out", "test $SCHED_ATTEMPT = 3", **retrying)
    broken = {"command": "echo try >> .tries; exit 3", "inputs": ["raw"], **retrying}
    project.define({"flaky": flaky, "broken": broken, "load": reader("out"), **CLOCK})
    up = project.up("--no-web")
    until_seen(project, "1")
    project.until_printed(up, "run.failed broken", times=3)
    catch_up(project)
    assert seen(project, ".tries") == ["try"] * 3


def test_a_pool_runs_its_jobs_one_at_a_time_by_priority(project):
    project.write("raw", "1")
    command = f"mkdir .turn; echo $SCHED_JOB >> .seen; {gate('g')}; rmdir .turn"
    job = {"command": command, "inputs": ["raw"], "pool": "db"}
    priorities = {"low": -1, "high": 9, "middle": 0}
    project.define({n: job | {"priority": p} for n, p in priorities.items()}, pools={"db": 1})
    project.up("--no-web")
    project.reach("g")
    assert "waits for pool db" in reason(project, "low")
    project.open("g")
    project.until(lambda: seen(project) == ["high", "middle", "low"])


def test_a_job_that_wants_all_its_inputs_runs_anyway_at_its_deadline(project):
    project.write("a", "a")
    project.write("b", "b")
    patient, hasty = step("a b", "all", when="all"), step("a b", "due", when="all", deadline="0.5s")
    project.define({"patient": patient, "hasty": hasty})
    project.up("--no-web")
    project.until(lambda: project.read("all") == project.read("due") == "ab")

    project.write("a", "A")
    project.until_reads("due", "Ab")
    assert project.read("all") == "ab"
    project.write("b", "B")
    project.until_reads("all", "AB")
