"""Commands outlive their scheduler, and whoever comes next finishes the story."""

import os
import resource
import sys

import psutil
import pytest

from tests.engine.stage import endings, reader, seen, step, until_seen
from tests.project import gate

#: For `sitecustomize`: the clock is an hour behind once the workspace has a file `.back`.
SETTABLE_CLOCK = """
import os, time
real = time.time
time.time = lambda: real() - 3600 * os.path.exists(".back")
"""
#: Likewise: there is no room for a cancel marker while the workspace has a file `.full`.
NO_INODES = """
import errno, os
real = os.open
def refusing(path, *rest, **named):
    if str(path).endswith(".cancel") and os.path.exists(".full"):
        raise OSError(errno.ENOSPC, "No space left on device", path)
    return real(path, *rest, **named)
os.open = refusing
"""


def up_with(project, customization):
    project.write(".python/sitecustomize.py", customization)
    path = f"{project.root}/.python:{os.environ.get('PYTHONPATH', '')}"
    return project.up(env={"PYTHONPATH": path})


def crash_during(project, job, **others):
    """Kill the scheduler while the job stands at gate g. Returns the job's shell."""
    project.write("raw", "1")
    project.define({"job": job, **others})
    up = project.up("--no-web")
    shell = project.reach("g")
    up.kill()
    up.wait()
    return shell


@pytest.mark.both_stores
def test_the_next_scheduler_adopts_a_running_command_with_its_whole_log(project):
    job = step("raw", "out", f"echo before; {gate('g')}; echo after")
    crash_during(project, job, load=reader("out"))
    follower = project.spawn("logs", "job", "-f")
    project.until_printed(follower, "before")
    project.up("--no-web")
    project.open("g")

    until_seen(project, "1")
    assert endings(project, "job") == [("succeeded", 0)]
    assert (follower.wait(), project.output_of(follower)) == (0, "before\nafter\n")


def test_a_foreground_run_adopts_a_running_command(project):
    crash_during(project, step("raw", "out", gate("g")), load=reader("out"))
    events = project.spawn("events", "-f")
    run = project.spawn("run")
    project.until_printed(events, "sched run")
    project.open("g")
    assert run.wait() == 0
    assert project.ran() == ["job", "load"]


def test_status_alone_records_the_real_exit_code_and_starts_nothing(project):
    job = step("raw", "out", f"{gate('g')}; echo sorry; exit 7", retries=1, retry_delay="0s")
    crash_during(project, job)
    assert project.states() == {"job": "running"}
    project.open("g")
    project.until(lambda: project.states() != {"job": "running"})
    assert [run["error"] for run in project.json("runs")] == ["exit code 7: sorry"]


@pytest.mark.parametrize("is_up", [True, False], ids=["up", "down"])
def test_a_run_whose_keeper_is_killed_is_lost(project, is_up):
    shell = crash_during(project, step("raw", "out", gate("g")))
    if is_up:
        project.up("--no-web")
    keeper = shell.parent()
    keeper.kill()
    project.until_gone(keeper)
    project.until(lambda: endings(project, "job") == [("lost", None)])
    project.until_gone(shell)


@pytest.mark.parametrize("is_up", [True, False], ids=["up", "down"])
def test_cancel_returns_once_the_command_is_gone(project, is_up):
    shell = crash_during(project, step("raw", "out", gate("g"), retries=3), load=reader("out"))
    if is_up:
        project.up("--no-web")
    project.sched("cancel", "job")
    assert not shell.is_running()
    assert project.states() == {"job": "failed", "load": "blocked"}


def test_a_timeout_needs_no_scheduler(project):
    project.write("raw", "1")
    kills_it = "kill -9 $(cat .scheduler); sleep 600"
    project.define({"job": step("raw", "out", f"{gate('g')}; {kills_it}", timeout="2s")})
    up = project.up("--no-web")
    project.write(".scheduler", str(up.pid))
    project.open("g")
    project.until(lambda: project.states() == {"job": "failed"})
    assert project.json("runs")[0]["error"] == "timed out after 2s"


def crash_before_launch(project):
    project.define({"job": step("raw", "out")})
    up = project.up("--no-web")
    (keeper,) = project.children_of(up)
    keeper.suspend()
    project.write("raw", "1")
    project.until_printed(up, "run.started")
    up.kill()
    up.wait()
    keeper.kill()


@pytest.mark.both_stores
def test_a_run_that_was_recorded_and_never_launched_starts_under_the_present_definition(project):
    crash_before_launch(project)
    project.define({"job": step("raw", "elsewhere")})
    project.sched("run")
    assert (project.read("out"), project.read("elsewhere")) == (None, "1")
    assert endings(project, "job") == [("succeeded", 0)]


def test_a_run_that_was_recorded_and_never_launched_can_be_cancelled(project):
    crash_before_launch(project)
    project.sched("cancel", "job")
    assert [state for state, _ in endings(project, "job")] == ["cancelled"]
    assert project.read("out") is None


def test_an_atomic_run_that_ended_unwatched_is_published_by_the_next_scheduler(project):
    command = f'cp raw "$SCHED_OUTPUT/part"; cp raw "$SCHED_OUTPUT_2"; {gate("g")}'
    job = {"command": command, "inputs": ["raw"], "outputs": ["out/", "file"], "atomic": True}
    project.write("out/stale", "stale")
    shell = crash_during(project, job, load=reader("out/"))
    project.open("g")
    project.until_gone(shell)
    assert project.read("file") is None

    project.up("--no-web", env={"SCHED_SCAN_INTERVAL": "1h"})
    until_seen(project, "1")
    project.write("raw", "2")
    until_seen(project, "2")
    project.write("out/part", "edited")
    until_seen(project, "edited")
    assert seen(project) == ["1", "2", "edited"]
    assert project.read("file") == "2"
    assert not list(project.root.glob(".sched-run-*"))


def test_what_a_crash_left_of_a_finished_run_is_tidied_away(project):
    project.define({"job": {"command": ":"}})
    project.sched("run")
    project.write(".sched/live/1.exit", "{}")
    project.sched("run")
    assert project.read(".sched/live/1.exit") is None


@pytest.mark.skipif(sys.platform != "linux", reason="it sets another process's limit")
def test_a_scheduler_outlasts_a_full_disk_that_its_own_log_is_on(project):
    project.write("raw", "1")
    project.define({"job": step("raw", "out", gate("g"))})
    up = project.up()
    project.reach("g")
    (keeper,) = project.children_of(up)
    psutil.Process(up.pid).rlimit(resource.RLIMIT_FSIZE, (0, resource.RLIM_INFINITY))
    project.open("g")
    project.until_reads("out", "1")
    if not project.env.get("SCHED_DATABASE_URL"):
        project.until(lambda: set(project.children_of(up)) - {keeper})  # it has tried again
    psutil.Process(up.pid).rlimit(resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
    project.write("raw", "2")
    project.until_reads("out", "2")
    assert up.poll() is None


def test_a_clock_that_is_set_back_holds_up_no_retry(project):
    fails_once = '[ "$SCHED_ATTEMPT" = 2 ] || { touch .back; exit 1; }'
    project.define({"job": step("raw", "out", fails_once, retries=1, retry_delay="0.1s")})
    up = up_with(project, SETTABLE_CLOCK)
    project.write("raw", "1")
    project.until_printed(up, "the clock was set back by 1h")
    project.until_reads("out", "1")


def test_a_cancel_that_meets_a_full_disk_is_carried_out_once_there_is_room(project):
    project.write("raw", "1")
    project.write(".full", "")
    project.define({"job": step("raw", "out", gate("g"))})
    up = up_with(project, NO_INODES)
    shell = project.reach("g")
    cancel = project.spawn("cancel", "job")
    project.until(lambda: "No space left" in project.output_of(up))
    (project.root / ".full").unlink()
    project.until_gone(shell)
    assert (cancel.wait(), up.poll()) == (0, None)
