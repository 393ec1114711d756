import shlex
import shutil
import signal
import subprocess
import sys

import psutil
import pytest

from scheduler.execution import process_table, process_tree
from scheduler.execution.process_table import living_processes, process_clock_s
from scheduler.execution.process_tree import ProcessTree, SessionLeader
from tests.execution.workbench import UNTIL_GO, Workbench, is_alive, wait_until

SETSID = shlex.join(
    [sys.executable, "-c", "import os, sys; os.setsid(); os.execvp('sh', ['sh', *sys.argv[1:]])"]
)


@pytest.fixture
def bench(tmp_path):
    with Workbench(tmp_path) as bench:
        yield bench


@pytest.fixture(params=["proc", "ps"])
def either_table(request, monkeypatch):
    if request.param == "proc" and not process_table.HAS_PROC:
        pytest.skip("there is no /proc")
    if request.param == "ps" and not shutil.which("ps"):
        pytest.skip("there is no ps")
    monkeypatch.setattr(process_table, "HAS_PROC", request.param == "proc")


def sleeper(pid_file):
    return f"-c 'echo $$ > {pid_file}; exec sleep 600'"


def stop(tree):
    wait_until(lambda: tree.stop(living_processes()) or tree.is_gone)


def test_a_run_out_of_time_is_terminated(bench):
    result = bench.run("exec sleep 600", timeout_s=0.05)
    assert (result.ending, result.exit_code, result.signal) == ("timeout", 143, signal.SIGTERM)


def test_a_run_cancelled_before_it_starts_never_does(bench):
    bench.executor.cancel(1)
    result = bench.run("touch started")
    assert (result.ending, result.started_at) == ("cancelled", None)
    assert not (bench.folder / "started").exists()


def test_a_suspended_command_is_woken_to_clean_up(bench):
    bench.start("trap 'echo tidied; exit 0' TERM; echo $$ > pid; kill -STOP $$; sleep 600")
    command = bench.process("pid")
    wait_until(lambda: command.status() == psutil.STATUS_STOPPED)
    bench.executor.cancel(1)
    result = bench.exit_of()
    assert (result.ending, result.exit_code, bench.log()) == ("cancelled", 0, b"tidied\n")


def test_a_run_ends_only_when_a_child_that_ignores_term_is_killed(bench):
    bench.start(f"(trap '' TERM; sh {sleeper('child')}) & wait")
    child = bench.process("child")
    bench.executor.cancel(1)
    assert bench.exit_of().ending == "cancelled"
    assert not is_alive(child)


@pytest.mark.skipif(not process_table.HAS_PROC, reason="daemons are recognised through /proc")
def test_a_cancel_reaches_a_daemon_and_spares_another_run(bench):
    bench.start(f"({SETSID} {sleeper('daemon')} &); exec sh {sleeper('main')}", 1)
    bench.start(f"sh {sleeper('other')}", 10)
    daemon, main, other = map(bench.process, ["daemon", "main", "other"])
    bench.executor.cancel(1)
    bench.exit_of(1)
    assert [is_alive(process) for process in (daemon, main, other)] == [False, False, True]


@pytest.mark.usefixtures("either_table")
def test_a_tree_is_its_session_and_its_descendants_and_zombies_are_gone(bench, monkeypatch):
    monkeypatch.setattr(process_tree, "GRACE_S", 0.1)
    script = f"(sh {sleeper('orphan')} &); (trap '' TERM; {SETSID} {sleeper('apart')}) & wait"
    with subprocess.Popen(["sh", "-c", script], cwd=bench.folder, start_new_session=True) as root:
        tree = ProcessTree("unused", SessionLeader(root.pid, process_clock_s()))
        members = [psutil.Process(root.pid), bench.process("orphan"), bench.process("apart")]
        stop(tree)
        assert not any(map(is_alive, members))


@pytest.mark.usefixtures("either_table")
def test_a_stranger_with_a_reused_pid_is_spared(bench):
    long_ago_s = process_clock_s() - 10
    stranger = subprocess.Popen(["sleep", "600"], cwd=bench.folder, start_new_session=True)
    stop(ProcessTree("unused", SessionLeader(stranger.pid, long_ago_s)))
    stranger.kill()
    assert stranger.wait() == -signal.SIGKILL


@pytest.mark.usefixtures("either_table")
def test_a_strangers_daemon_in_a_reused_session_is_spared(bench):
    long_ago_s = process_clock_s() - 10
    script = f"sh {sleeper('daemon')} &"
    parent = subprocess.Popen(["sh", "-c", script], cwd=bench.folder, start_new_session=True)
    parent.wait()
    daemon = bench.process("daemon")
    stop(ProcessTree("unused", SessionLeader(parent.pid, long_ago_s)))
    assert is_alive(daemon)


@pytest.mark.parametrize(
    ("script", "exit_code"),
    [
        (f"set -m; sleep 600 & echo $! > pid; {UNTIL_GO}; kill -9 $$", 137),
        (f"sleep 600 & echo $! > pid; {UNTIL_GO}; exit 3", 3),
    ],
    ids=["killed", "failed"],
)
def test_what_a_failed_command_leaves_running_is_gone_before_a_retry(bench, script, exit_code):
    bench.start(script)
    child = bench.process("pid")
    bench.go()
    result = bench.exit_of()
    assert (result.ending, result.exit_code) == ("exited", exit_code)
    assert not is_alive(child)
