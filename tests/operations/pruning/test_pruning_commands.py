"""`sched prune`, the passes that nobody asks for, and what the other commands say afterwards."""

import re
import shutil
import time
from contextlib import closing

import pytest

from benchmarks.prune import SteadyLoad
from scheduler.core.errors import RefusedError
from scheduler.core.retention import DAY_S, Keeping
from scheduler.engine.settings import load_settings
from scheduler.operations.pruning import duty
from scheduler.operations.workspace import Workspace
from tests.engine.stage import step
from tests.served import Served

ALL = ("prune", "--keep-history", "0s")


@pytest.mark.parametrize(
    ("keeping", "days"),
    [
        (Keeping(), (30, 400)),
        (Keeping(logs="forever"), (float("inf"), float("inf"))),
        (Keeping(history="7d"), (7, 7)),
        (Keeping(history="forever"), (30, float("inf"))),
    ],
)
def test_logs_never_outlast_their_runs_nor_go_sooner_than_was_set(keeping, days):
    assert keeping.ages == tuple(each * DAY_S for each in days)


@pytest.mark.parametrize("age", ["0", "6m", "59m59s", "1y", "-1d", "never"])
def test_a_setting_that_could_be_misread_is_refused(age, tmp_path):
    with pytest.raises(RefusedError, match=f'SCHED_KEEP_HISTORY: "{age}"'):
        load_settings(tmp_path, {"SCHED_KEEP_HISTORY": age})


@pytest.mark.sqlite_only
def test_a_pruned_workspace_does_what_its_twin_does_and_says_what_is_gone(project, make_project):
    project.write("in/a", "1")
    project.write("rates", "1")
    project.write("raw/2027-01-01", "1")
    project.write("raw/2027-01-02", "1")
    jobs = {
        "sum": {"command": "echo adding; cat in/* > sum", "inputs": ["in/"], "outputs": ["sum"]},
        "report": step("sum rates", "report", before="echo trying; test ! -e .broken"),
        "daily": {
            "command": 'cp "$SCHED_INPUT" "$SCHED_OUTPUT"',
            "inputs": ["raw/{date}"],
            "outputs": ["day/{date}"],
        },
    }
    project.define(jobs)
    project.sched("run", "-j", "1")
    project.write("in/b", "2")
    project.write(".broken", "")
    for expired in ("raw/2027-01-01", "day/2027-01-01"):
        (project.root / expired).unlink()
    project.sched("run", code=1)
    project.write("in/a", "3")
    twin = make_project("twin")
    shutil.copytree(project.root, twin.root, dirs_exist_ok=True, ignore=lambda *_: ["bell"])
    runs = {(r["job"], r["partition"], r["state"]): r["id"] for r in project.json("runs")}

    assert "not an age" in project.sched("prune", "--keep-logs", "soon", code=2).stderr
    assert "Nothing is old enough" in project.sched("prune").stdout
    assert project.json(*ALL)["removed"]["runs"] == 2

    first_sum = runs["sum", None, "succeeded"]
    assert "`keep_history` (now 400d)" in project.sched("show", first_sum, code=2).stderr
    assert "`keep_logs` (now 30d)" in project.sched("logs", "sum", code=2).stderr
    assert project.sched("logs", "report").stdout == "trying\n"
    assert "has been pruned" in project.sched("runs").stderr
    expired = project.sched("logs", "daily", "--partition", "2027-01-01", code=2).stderr
    assert "has no run for 2027-01-01 on record" in expired
    assert f"run {first_sum} (pruned)" in project.sched("lineage", "report", "--version", 1).stdout
    compared = project.json(
        "diff", runs["report", None, "succeeded"], runs["report", None, "failed"]
    )
    assert [each["dataset"] for each in compared["inputs"]] == ["sum"]

    def goes_on(each):
        said = each.json("status"), each.json("run", "--dry-run")
        (each.root / ".broken").unlink()
        return *said, each.json("run", "-j", "1")["runs"], each.read("report")

    assert goes_on(project) == goes_on(twin)


def with_past(project, days):
    with closing(SteadyLoad(project.root, chains=1, changes_a_day=0.25, days_ago=days)) as load:
        load.live(days - 0.01)
        load.playback.write_files()


def passes_in(project):
    return [e["text"] for e in project.json("events") if e["kind"] == "history.pruned"]


@pytest.mark.sqlite_only
def test_sched_run_leaves_a_pass_behind_and_no_other_is_due_for_a_day(project):
    with_past(project, days=37)
    project.sched("run")
    assert project.until(lambda: passes_in(project)) == ["removed 10 logs"]
    workspace = Workspace(project.root, project.root)
    with closing(workspace.store):
        project.until(
            lambda: duty.workload(workspace, time.time()).next_at > time.time() + DAY_S / 2
        )


def test_a_scheduler_prunes_by_itself_and_the_api_stays_right(project):
    with_past(project, days=21)
    project.env["SCHED_KEEP_HISTORY"] = "10d"
    served = Served(project)
    del project.env["SCHED_KEEP_HISTORY"]
    horizon = project.until(lambda: passes_in(project) and served.get("retention")["history_from"])

    # The scheduler's own setting holds for a command that lacks it.
    assert project.json("prune", "--dry-run")["keep_history"] == "10d"
    assert "has been pruned" in served.get("runs/1", status=404)["error"]
    assert served.get("timeline")["pruned_before"] == horizon
    start = served.get("lineage/activity")["start"]
    assert set(served.get("lineage/states", at=start)["states"]) == {"ok", "present"}
    assert served.get("lineage/steps", at=start)["previous"] is None
    registered = served.get("lineage/activity")["begins"]
    assert "pruned" in served.get("lineage/states", at=registered, status=404)["error"]
    assert served.get("lineage", at=registered) == served.get("lineage")

    served.post("prune", status=400, keep_logs="-1d")
    assert served.post("prune", keep_history="0s")["removed"]["runs"] == 15
    counted = served.send("GET", "/metrics").content.decode()
    assert re.search(r'sched_runs_total\{state="succeeded"\} 30\b', counted)
    served.post("rerun", job="c0/s5")
    project.until(lambda: len(project.ran()) == 6)
    served.until_states(**{"c0/s5": "ok"})
