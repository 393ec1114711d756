import resource
import shutil
import signal
import subprocess
import sys

import pytest

from scheduler.execution.adoption import stop_orphans
from scheduler.execution.live import LiveFolder
from scheduler.execution.local import has_ended
from scheduler.execution.start_records import recorded_leader
from tests.execution.workbench import UNTIL_GO, Workbench, is_alive, kill, wait_until

SLEEP = "echo $$ > pid; exec sleep 600"

# It dies part of the way through its second launch, which is larger than a pipe.
DOOMED_SCHEDULER = """
import os, sys, time
from pathlib import Path
from scheduler.execution.local import LocalExecutor, has_begun
from scheduler.execution.protocol import Launch

executor = LocalExecutor(Path(".sched"), 1000)
launch = Launch(1, ["bash", "-c", sys.argv[1]], os.getcwd(), {}, [], None, [], [], [])
executor.launch(launch)
while not has_begun(Path(".sched"), 1):
    time.sleep(0.01)
executor.launch(launch._replace(run_id=2, inputs=["name"] * 2_000_000))
os.kill(os.getpid(), 9)
"""


@pytest.fixture
def bench(tmp_path):
    with Workbench(tmp_path) as bench:
        yield bench


def start_and_record(bench, script):
    """Start run 1, and wait until its keeper has written down its pid."""
    bench.start(script)
    wait_until(lambda: recorded_leader(LiveFolder(str(bench.state_dir)), 1))


def test_a_command_outlives_a_killed_scheduler_with_its_exit_code_and_log(bench):
    script = f"echo before; {UNTIL_GO}; echo after; exit 7"
    # Capturing would hang if the keeper held on to the scheduler's output.
    doomed = subprocess.run(
        [sys.executable, "-c", DOOMED_SCHEDULER, script], cwd=bench.folder, capture_output=True
    )
    assert doomed.returncode == -signal.SIGKILL
    wait_until(lambda: bench.executor.adopt(1))
    keeper = bench.keeper()
    assert not has_ended(bench.state_dir, 1)
    bench.go()
    assert bench.exit_of().exit_code == 7
    assert bench.log() == b"before\nafter\n"
    wait_until(lambda: not is_alive(keeper))
    assert not bench.executor.adopt(2)
    assert bench.executor.poll_interval_s is None


def test_a_result_waits_for_the_next_scheduler(bench):
    start_and_record(bench, 'echo rows=5 > "$SCHED_REPORT"')
    bench.restart()
    wait_until(lambda: has_ended(bench.state_dir, 1))
    assert bench.executor.adopt(1)
    assert bench.exit_of().report == {"rows": "5"}


def test_an_adopted_run_can_be_cancelled(bench):
    start_and_record(bench, SLEEP)
    bench.restart()
    bench.executor.adopt(1)
    bench.executor.cancel(1)
    assert bench.exit_of().ending == "cancelled"


def test_a_new_worker_stops_only_the_commands_whose_keeper_has_died(bench):
    start_and_record(bench, SLEEP)
    command, live = bench.process("pid"), LiveFolder(str(bench.state_dir))
    stop_orphans(bench.state_dir, [1, 2])
    assert is_alive(command)
    kill(bench.keeper())
    stop_orphans(bench.state_dir, [1, 2])
    assert not is_alive(command)
    assert (live.read_result(1).ending, live.read_result(2)) == ("lost", None)


def test_a_run_that_nobody_claimed_is_neither_adopted_nor_ended(bench):
    assert not bench.executor.adopt(1)
    assert not has_ended(bench.state_dir, 1)
    assert not bench.state_dir.exists()


def test_a_run_sent_to_two_keepers_runs_once(bench):
    script = f"echo ran >> count; {UNTIL_GO}; exit 4"
    start_and_record(bench, script)
    bench.restart()
    bench.start(script)
    bench.go()
    assert bench.exit_of().exit_code == 4
    assert (bench.folder / "count").read_text() == "ran\n"


def test_a_stalled_keeper_starts_nothing_for_a_scheduler_that_has_gone(bench):
    bench.run("true", 1)
    stalled = bench.keeper()
    stalled.suspend()
    bench.start("touch ran", 2)
    bench.restart()
    # The successor finds it unclaimed, takes it back, and may now run the task under another id.
    assert bench.run("touch ran", 2, slots=0).ending == "deferred"
    bench.executor.forget(2)
    stalled.resume()
    wait_until(lambda: not is_alive(stalled))
    assert not (bench.folder / "ran").exists()


@pytest.mark.skipif(sys.platform != "linux", reason="it sets another process's limit")
def test_a_result_that_met_a_full_disk_is_written_once_there_is_room(bench):
    start_and_record(bench, f"{UNTIL_GO}; exit 3")
    keeper = bench.keeper()
    keeper.rlimit(resource.RLIMIT_FSIZE, (0, resource.RLIM_INFINITY))
    bench.go()
    assert bench.exit_of().exit_code == 3
    bench.restart()  # as when the store could not take it either
    keeper.rlimit(resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
    wait_until(lambda: not is_alive(keeper))
    assert LiveFolder(str(bench.state_dir)).read_result(1).exit_code == 3


@pytest.mark.parametrize("is_adopted", [False, True])
def test_a_dead_keepers_processes_are_killed_before_its_run_is_lost(bench, is_adopted):
    start_and_record(bench, f"exec env -i sh -c 'sleep 600 & echo $! > child; {SLEEP}'")
    processes = [bench.process("pid"), bench.process("child")]
    kill(bench.keeper())
    assert has_ended(bench.state_dir, 1)
    if is_adopted:
        bench.restart()
        assert bench.executor.adopt(1)
        assert bench.executor.busy
    assert bench.exit_of().ending == "lost"
    assert not any(map(is_alive, processes))
    assert not bench.executor.busy


def test_other_runs_go_on_while_orphans_are_being_killed(bench):
    start_and_record(bench, f"exec > /dev/null 2>&1; trap '' TERM; echo $$ > pid; {UNTIL_GO}")
    bench.process("pid")
    kill(bench.keeper())
    assert bench.executor.poll() == []
    assert bench.executor.busy
    assert bench.run("touch go", 2).exit_code == 0
    assert bench.exit_of(1).ending == "lost"


def test_a_launch_that_a_dead_keeper_never_claimed_goes_to_a_fresh_one(bench):
    bench.run("true", 1)
    keeper = bench.keeper()
    keeper.suspend()
    bench.executor.set_environment({"WHEN": "at launch"})
    bench.start("echo $WHEN", 2)
    bench.executor.set_environment({"WHEN": "later"})
    kill(keeper)
    assert bench.exit_of(2).exit_code == 0
    assert bench.log(2) == b"at launch\n"
    (lock,) = bench.live.glob("*.lock")
    assert all(path.name.startswith(lock.name) for path in bench.live.glob("keeper-*"))


@pytest.mark.parametrize("python", [shutil.which("false"), "/no/such/python"])
def test_a_launch_fails_when_no_keeper_can_start(bench, monkeypatch, python):
    monkeypatch.setattr(sys, "executable", python)
    bench.executor.warm_up()
    result = bench.run("true")
    assert result.ending == "unstarted"
    assert "keeper" in result.error
    assert bench.executor.fileno() is None


@pytest.mark.parametrize("file", ["1.start", "1.exit"])
@pytest.mark.parametrize("content", [b"", b"\0" * 256, b"\xff\xfe", b"[1]", b'{"run_id": 1}'])
def test_a_record_damaged_by_a_power_cut_makes_the_run_lost(bench, file, content):
    bench.live.mkdir(parents=True)
    (bench.live / file).write_bytes(content)
    assert has_ended(bench.state_dir, 1)
    assert bench.executor.adopt(1)
    assert bench.exit_of().ending == "lost"


def test_a_copy_of_the_workspace_does_not_kill_the_originals_command(bench, tmp_path_factory):
    start_and_record(bench, SLEEP)
    command = bench.process("pid")
    with Workbench(tmp_path_factory.mktemp("copy")) as copy:
        shutil.copytree(bench.state_dir, copy.state_dir)
        copy.executor.adopt(1)
        assert copy.exit_of().ending == "lost"
    assert is_alive(command)


def test_a_keeper_recovers_from_the_removal_of_its_folder(bench):
    bench.run("true", 1)
    shutil.rmtree(bench.live)
    assert bench.run("true", 2).exit_code == 0
