"""Checks that stand between data and its readers."""

import pytest

from scheduler.core.checks import CheckResult, Ruling
from scheduler.execution.local import has_ended
from scheduler.execution.outputs import Outputs
from scheduler.operations.workspace import Workspace
from scheduler.store import memory
from tests.engine.stage import CLOCK, catch_up, endings, reason, step
from tests.project import gate

#: Each time that it runs, it adds what it saw to `.checked`.
IS_GOOD = 'shell: cat "$SCHED_INPUT" >> .checked; grep -q good "$SCHED_INPUT"'
CHAIN = {"a": step("raw", "a"), "b": step("a", "b")}


def checking(dataset, rule=IS_GOOD, **fields):
    return {"checks": {dataset: [{"name": "good", "rule": rule, **fields}]}}


def test_an_atomic_job_never_publishes_data_that_fails(project):
    project.write("raw", "good 1;")
    project.define(CHAIN | {"a": step("raw", "a", atomic=True)}, **checking("a"))
    project.sched("run")
    project.write("raw", "bad 2;")
    assert "check good failed on a" in project.sched("run", code=1).stdout
    assert (project.read("a"), project.read(".checked")) == ("good 1;", "good 1;bad 2;")
    assert project.states() == {"a": "failed", "b": "blocked"}
    assert not [*project.root.glob(".sched-run-*"), *project.root.glob(".sched/live/*.checks")]


def test_what_a_failed_check_left_can_be_accepted_and_a_warning_holds_nothing(project):
    project.write("raw", "bad")
    rules = {"a": [IS_GOOD], "b": [{"rule": IS_GOOD, "severity": "warning"}]}
    project.define(CHAIN, checks=rules)
    project.sched("run", code=1)
    project.sched("accept", "a")
    project.sched("run")
    assert (project.read("b"), project.read(".checked")) == ("bad", "badbad")


def test_a_source_is_held_by_version_until_it_is_accepted(project):
    project.write("raw", "bad 1;")
    project.define(CHAIN, **checking("raw"))
    assert "if the checks of raw pass" in project.sched("run", "--dry-run").stdout
    assert "Lift it with: sched accept raw" in project.sched("run", code=1).stdout
    project.sched("run", code=1)
    assert (project.ran(), project.read(".checked")) == ([], "bad 1;")
    assert reason(project, "b").startswith("Blocked by check good on raw, which failed")
    project.sched("accept", "raw")
    project.sched("run")
    assert "no check holds raw" in project.sched("accept", "raw", code=2).stderr

    project.write("raw", "bad 2;")
    project.sched("run", code=1)
    project.write("raw", "good 3;")
    project.sched("run")
    assert (project.read("b"), project.ran()) == ("good 3;", ["a", "b", "a", "b"])


def test_a_check_that_is_added_holds_until_it_is_relaxed_or_passes_later(project):
    project.write("raw", "1")
    project.define(CHAIN)
    project.sched("run")
    project.define(CHAIN, **checking("a", "shell: test -e .fine"))
    project.sched("rerun", "b", code=1)
    project.define(CHAIN, **checking("a", "shell: test -e .fine", severity="warning"))
    assert project.states() == {"a": "ok", "b": "ok"}
    project.define(CHAIN, **checking("a", "shell: test -e .fine"))
    assert project.states() == {"a": "ok", "b": "blocked"}
    project.write(".fine", "")
    project.sched("check", "run", "a")
    assert project.states() == {"a": "ok", "b": "ok"}


@pytest.mark.both_stores
def test_a_bad_partition_holds_only_what_reads_it(project):
    project.write("in/2026-03-01", "good")
    project.write("in/2026-03-02", "bad")
    each = {"command": 'cp "$SCHED_INPUT" "$SCHED_OUTPUT"', "inputs": "in/{date}"}
    whole = {"command": "cat in/* > all", "inputs": "in/", "outputs": "all"}
    jobs = {"each": each | {"outputs": "out/{date}"}, "all": whole}
    project.define(jobs, **checking("in/{date}"))
    project.sched("run", code=1)
    assert (project.ran(), project.read("out/2026-03-01")) == (["each"], "good")
    assert project.states()["all"] == "blocked"
    project.sched("accept", "in/{date}", "--partition", "2026-03-02")
    project.sched("run")
    assert project.read("all") == "goodbad"


def test_a_file_that_changes_during_its_check_is_checked_again(project):
    project.write("raw", "good 1;")
    rule = f'shell: grep -q good "$SCHED_INPUT" && {{ {gate("check")}; }}'
    project.define(CHAIN | CLOCK, **checking("raw", rule))
    project.up()
    project.reach("check")
    assert "waits for the checks of raw" in reason(project, "a")
    project.write("raw", "bad 2;")
    catch_up(project)  # a slow check holds up nothing else
    project.open("check")
    project.until(lambda: project.states()["b"] == "blocked")
    assert "a" not in project.ran()
    project.write("raw", "good 3;")
    project.until_reads("b", "good 3;")


def test_a_check_is_repeated_after_a_crash_and_a_cancel_reaches_it(project):
    project.write("raw", "1")
    project.define({"a": step("raw", "a", atomic=True)}, **checking("a", f"shell: {gate('check')}"))
    scheduler = project.up()
    first = project.reach("check")
    scheduler.kill()
    project.until_gone(first)
    (project.root / ".check.reached").unlink()
    project.up()
    second = project.reach("check")
    project.sched("cancel", "a")
    project.until_gone(second)
    assert (endings(project, "a"), project.read("a")) == ([("cancelled", 0)], None)


def test_a_crash_between_the_rename_and_the_commit_keeps_the_ruling(project):
    project.write("raw", "good")
    project.define({"a": step("raw", "a", gate("a"), atomic=True)}, **checking("a"))
    scheduler = project.up()
    project.reach("a")
    scheduler.kill()
    scheduler.wait()
    project.open("a")
    # What that scheduler would have got to.
    workspace = Workspace(project.root, project.root)
    project.until(lambda: has_ended(workspace.state_dir, 1))
    with workspace.store.read() as connection:
        (run,) = memory.load(connection).runs
    (check,) = workspace.definitions().checks.values()
    outputs = Outputs(run, str(project.root), workspace.state_dir)
    outputs.keep_results([CheckResult(check, "", Ruling("passed", "before the crash"), 1, 2)])
    outputs.publish()
    outputs.clear_staging()
    workspace.store.close()

    assert endings(project, "a") == [("succeeded", 0)]
    assert [each["summary"] for each in project.json("check", "results")] == ["before the crash"]
    assert (project.read("a"), project.read(".checked")) == ("good", None)


def test_a_check_that_could_not_run_is_tried_again_by_the_next_request(project):
    project.write("raw.csv", "id\n1\n")
    project.define(
        {"a": step("raw.csv", "a")}, **checking("raw.csv", "references(id, ids.csv, id)")
    )
    assert "could not run" in project.sched("run", code=1).stdout
    project.sched("run", code=1)
    assert len(project.json("check", "results")) == 2
    assert [each["kind"] for each in project.json("events")].count("check.failed") == 1
    project.write("ids.csv", "id\n1\n")
    project.sched("run")
    assert project.ran() == ["a"]
