import os
import signal
import subprocess
import sys

import pytest

from scheduler.execution.report import REPORT_LIMIT_BYTES
from tests.execution.workbench import UNTIL_GO, Workbench, is_alive, wait_until


@pytest.fixture
def bench(tmp_path):
    with Workbench(tmp_path) as bench:
        yield bench


def test_a_run_reports_its_exit_code_its_figures_and_both_streams_in_order(bench):
    result = bench.run("echo one; echo two >&2; echo three; exit 3")
    assert (result.ending, result.exit_code, result.signal) == ("exited", 3, None)
    assert result.started_at <= result.ended_at
    assert result.cpu_s >= 0
    assert bench.log() == b"one\ntwo\nthree\n"


def test_peak_memory_is_in_bytes(bench):
    result = bench.run("", argv=[sys.executable, "-c", "b'x' * 100_000_000"])
    assert 100e6 < result.peak_memory_bytes < 1e9


def test_death_by_a_signal_is_reported_as_a_shell_would(bench):
    result = bench.run("kill -KILL $$")
    assert (result.ending, result.exit_code, result.signal) == ("exited", 137, signal.SIGKILL)


def test_a_silent_run_leaves_no_file_once_forgotten(bench):
    bench.run('echo a=1 > "$SCHED_REPORT"', inputs=["a", "b"], changed=["b"])
    bench.executor.cancel(1)
    bench.executor.forget(1)
    wait_until(lambda: sorted(path.suffix for path in bench.live.iterdir()) == [".draft", ".lock"])
    assert not (bench.state_dir / "logs").exists()


def test_a_run_gets_the_latest_base_environment_under_its_own(bench, monkeypatch):
    monkeypatch.setenv("OUTSIDE", "leaked")
    bench.executor.set_environment({"A": "base", "B": "base"})
    bench.run('echo "$A $B $OUTSIDE"', 1, env={"B": "own"})
    bench.executor.set_environment({"A": "new"})
    bench.run('echo "$A $B"', 2)
    assert (bench.log(1), bench.log(2)) == (b"base own \n", b"new \n")


def test_folders_are_made_before_the_command_starts(bench):
    assert bench.run("touch a/b/c", folders=[str(bench.folder / "a/b")]).exit_code == 0


def test_lists_hold_one_name_a_line_whatever_the_name(bench):
    names = ["plain", "two\nlines\r", os.fsdecode(b"caf\xe9"), "매출"]
    script = 'cat "$SCHED_INPUT_LIST" "$SCHED_CHANGED_LIST"; echo "$NAME"'
    bench.run(script, inputs=names, changed=["plain"], env={"NAME": names[2]})
    assert (
        bench.log() == b"plain\ntwo\\nlines\\r\ncaf\xe9\n" + "매출".encode() + b"\nplain\ncaf\xe9\n"
    )


def test_a_huge_launch_and_a_pipe_full_of_results_do_not_deadlock(bench):
    for run_id in range(1, 21):
        bench.start('printf "filler=%060000d" 0 > "$SCHED_REPORT"', run_id)
    names = [f"raw/{number}.csv" for number in range(200_000)]
    bench.run('wc -l < "$SCHED_CHANGED_LIST"', 21, inputs=names, changed=names)
    assert int(bench.log(21)) == 200_000
    assert all(len(bench.exit_of(run_id).report["filler"]) == 60_000 for run_id in range(1, 21))


def test_the_program_is_looked_up_on_the_runs_own_path_even_after_it_moves(bench):
    first, second = bench.folder / "first", bench.folder / "second"
    first.mkdir()
    (first / "tool").write_text('#!/bin/sh\necho "$0"\n')
    (first / "tool").chmod(0o755)
    fields = {"argv": ["tool"], "env": {"PATH": f"{first}:{second}"}}
    bench.run("", 1, **fields)
    first.rename(second)
    bench.run("", 2, **fields)
    assert (bench.log(1) + bench.log(2)).decode() == f"{first}/tool\n{second}/tool\n"


@pytest.mark.parametrize(
    ("fields", "error"),
    [
        ({"cwd": "/no/such"}, "cannot start: folder /no/such does not exist"),
        ({"argv": ["no-such-shell"]}, "cannot start: no-such-shell was not found on PATH"),
        ({"argv": ["/dev/null"]}, "cannot start: /dev/null: Permission denied"),
        ({"argv": []}, "cannot start: the command is empty"),
        ({"folders": ["/dev/null/x"]}, "cannot start: folder /dev/null/x cannot be made"),
        ({"env": {"A": "\0"}}, "cannot start: embedded null byte"),
    ],
)
def test_a_command_that_cannot_start_says_why_and_the_next_one_runs(bench, fields, error):
    result = bench.run("true", 1, **fields)
    assert (result.ending, result.exit_code, result.started_at) == ("unstarted", None, None)
    assert result.error.startswith(error)
    assert bench.run("true", 2).exit_code == 0


def test_a_command_has_no_input_and_its_own_session(bench):
    check = "import os, sys; print(repr(sys.stdin.read()), os.getsid(0) == os.getpid())"
    bench.run("", argv=[sys.executable, "-c", check])
    assert bench.log() == b"'' True\n"


@pytest.mark.parametrize("name", ["PIPE", "HUP", "INT", "TERM", "USR1"])
def test_a_command_inherits_no_ignored_or_blocked_signal(bench, name):
    signum = signal.Signals[f"SIG{name}"]
    handler = signal.signal(signum, signal.SIG_IGN)
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signum])
    try:
        bench.executor.warm_up()
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)
        signal.signal(signum, handler)
    assert bench.run(f"kill -{name} $$").signal == signum


def test_a_run_ends_with_its_process_while_a_straggler_logs_on(bench):
    assert bench.run(f"({UNTIL_GO}; echo late) & echo early").exit_code == 0
    assert bench.log() == b"early\n"
    bench.go()
    wait_until(lambda: bench.log() == b"early\nlate\n")


def test_a_flood_of_output_starves_nobody(bench):
    bench.start("yes", 1)
    wait_until(lambda: (bench.state_dir / "logs/0/1.tail").exists())
    assert bench.run("echo heard; yes &", 2).exit_code == 0
    bench.executor.cancel(1)
    assert bench.exit_of(1).ending == "cancelled"
    assert len(bench.log(1)) < (1 << 20) + 100


def test_a_log_that_cannot_be_written_harms_neither_command_nor_keeper(bench):
    bench.state_dir.mkdir()
    (bench.state_dir / "logs").write_text("in the way")
    assert bench.run("seq 100000").exit_code == 0


def test_a_secret_is_masked_across_writes_and_in_the_report(bench):
    script = f'printf "is hun"; {UNTIL_GO}; printf "ter2, hun"; echo key=hunter2 > "$SCHED_REPORT"'
    bench.start(script, secrets=["hunter2"])
    wait_until(lambda: bench.log() == b"is ")
    bench.go()
    assert bench.exit_of().report == {"key": "***"}
    assert bench.log() == b"is ***, hun"


def test_a_report_may_be_untidy(bench):
    (bench.folder / "text").write_bytes(
        b"\xef\xbb\xbfrows=1\r\n\njunk\n=x\n url = a=b \nn=\xff\nrows=2"
    )
    report = bench.run('cp text "$SCHED_REPORT"').report
    assert report == {"rows": "2", "url": "a=b", "n": "\ufffd"}


def test_a_report_is_cut_at_the_last_whole_line_within_its_limit(bench):
    script = f'printf "a=1\\nb=%0{REPORT_LIMIT_BYTES}d\\n" 0 > "$SCHED_REPORT"'
    assert bench.run(script).report == {"a": "1"}


@pytest.mark.parametrize("tool", ["mkfifo", "mkdir"])
def test_a_report_that_is_no_file_is_empty(bench, tool):
    assert bench.run(f'{tool} "$SCHED_REPORT"').report == {}
    bench.executor.forget(1)


def test_the_keeper_is_detached_and_leaves_once_orphaned_and_idle(bench, monkeypatch):
    monkeypatch.setenv("SCHED_TOKEN", "private")
    bench.run("true")
    keeper = bench.keeper()
    assert os.getsid(keeper.pid) == keeper.pid
    assert "SCHED_TOKEN" not in keeper.environ()
    keeper.send_signal(signal.SIGHUP)
    keeper.send_signal(signal.SIGINT)
    bench.run("echo $PPID", 2)
    assert int(bench.log(2)) == keeper.pid
    bench.executor.close()
    wait_until(lambda: not is_alive(keeper))
    assert not list(bench.live.glob("keeper-*"))
    assert (bench.state_dir / "keeper.log").read_text() == ""


@pytest.mark.parametrize("module", ["keeper", "local"])
def test_only_the_standard_library_and_siblings_are_imported(module):
    code = (
        "import sys; before = set(sys.modules); "
        f"import scheduler.execution.{module}; print(*set(sys.modules) - before)"
    )
    imported = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    foreign = {name for name in imported if name.split(".")[0] not in sys.stdlib_module_names}
    assert {name for name in foreign if not name.startswith("scheduler.execution")} == {"scheduler"}
