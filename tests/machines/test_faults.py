"""The short form of the fault harness, and that its judge can fail."""

import os
import shutil
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest

from benchmarks.faults import judge
from benchmarks.faults.ledger import Entry, Ledger

pytestmark = [
    pytest.mark.skipif(sys.platform != "linux", reason="it sets other processes' limits"),
    pytest.mark.timeout(400),
]

#: Few on PostgreSQL, where each lost leader costs the length of its lease.
TRIALS = {
    "sqlite": (25, []),
    "standby": (5, ["freeze-scheduler", "restart-postgres", "fill-disk", "kill-keeper"]),
    "workers": (5, ["kill-worker", "freeze-worker", "restart-redis", "kill-keeper"]),
}


@pytest.fixture(scope="module")
def trials(tmp_path_factory, postgres_server, redis_server):
    """By set-up: what was printed, and the evidence. Each starts such servers for itself."""
    if not (shutil.which("faketime") or os.environ.get("CI")):
        pytest.skip("faketime is not installed")
    folder, started = tmp_path_factory.mktemp("faults"), {}
    for set_up, (faults, kinds) in TRIALS.items():
        options = f"--seed 1 --trials 1 --jobs 30 --faults {faults} --set-up {set_up}".split()
        options += [f"--keep={folder}", *(f"--kind={kind}" for kind in kinds)]
        started[set_up] = subprocess.Popen(
            [sys.executable, "-m", "benchmarks", "faults", *options],
            cwd=Path(__file__).parents[2],
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
    printed = {set_up: process.communicate()[0] for set_up, process in started.items()}
    return {name: (printed[name], next(folder.glob(f"*/{name}-1"), None)) for name in TRIALS}


@pytest.mark.parametrize("set_up", TRIALS)
def test_nothing_is_lost_under_faults(trials, set_up):
    printed, _ = trials[set_up]
    assert f"Every verdict held after {TRIALS[set_up][0]} faults" in printed, printed


def test_the_judge_notices_what_is_planted_in_real_evidence(trials, tmp_path):
    folder = shutil.copytree(trials["sqlite"][1], tmp_path / "copy", ignore=lambda *_: ["bell"])
    root, ledger = folder / "workspace", Ledger(folder).entries()
    expected = {"out/checked": (root / "out/checked").read_text()}

    def verdicts(*planted, period=(0, 0)):
        url = f"sqlite:///{root}/.sched/sched.db"
        evidence = judge.Evidence(root, url, [*ledger, *planted], expected, period)
        found = (*judge.violations(evidence), *judge.unfinished(evidence), *judge.litter(root))
        return {verdict.partition(":")[0] for verdict in found}

    def alter_store(statement):
        with closing(sqlite3.connect(root / ".sched/sched.db", isolation_level=None)) as store:
            store.executescript(statement)

    assert verdicts() == set()
    began = next(entry for entry in ledger if entry.what == "began")
    done = next(entry for entry in ledger if entry.what == "succeeded")
    assert verdicts(began) == {"run began twice"}
    assert verdicts(began._replace(what="overlapped")) == {"task ran twice at once"}
    again = Entry("began", done.subject, "999999"), done._replace(run="999999")
    assert verdicts(*again) == {"command ran without a record"}
    gentle = Entry("round", "schedulers")
    assert "killing a scheduler repeated a command" in verdicts(gentle, *again)
    assert "killing a scheduler ended a command" in verdicts(gentle, again[0], gentle)
    request = (Entry(what, done.subject, "-", "0") for what in ("asked", "accepted"))
    assert verdicts(*request) == {"accepted request lost"}
    assert verdicts(period=(time.time() - 86_400, time.time() - 80_000)) == {"cron time lost"}

    (root / "out/checked").write_text("stale\nend\n")
    (root / "out/.sched-run-1").mkdir()
    alter_store("UPDATE runs SET state = 'running' WHERE id = (SELECT max(id) FROM runs)")
    # The index stays as it is, and no longer holds what its definition says.
    alter_store(
        "PRAGMA writable_schema = ON; UPDATE sqlite_schema "
        "SET sql = 'CREATE INDEX runs_by_job ON runs (state)' WHERE name = 'runs_by_job'"
    )
    assert verdicts() >= {
        "output differs from a build from scratch",
        "file left over",
        "run left running",
        "store is damaged",
    }


def test_a_command_notices_another_of_its_task_and_half_an_input(tmp_path):
    (tmp_path / "locks").mkdir()
    (tmp_path / "input").write_text("half\n")
    env = {"TRIAL": ".", "SCHED_JOB": "job", "SCHED_RUN_ID": "1", "SCHED_OUTPUT": "output"}
    script = Path(judge.__file__).with_name("job.sh")
    subprocess.run(["flock", "locks/job", "bash", script, "input"], cwd=tmp_path, env=env)
    noted = [entry.what for entry in Ledger(tmp_path).entries()]
    assert noted == ["began", "overlapped", "tore", "succeeded"]
