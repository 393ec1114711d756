"""Defining checks, running them on request and on time, and what is kept of that."""

import sqlite3
import threading
import time
from contextlib import closing, suppress

import psutil
import pytest

from scheduler.catalog.checks import processes
from scheduler.catalog.checks.running import run_checks
from scheduler.core.checks import Baseline, Check, Inspection
from scheduler.core.definitions import Definitions
from scheduler.core.errors import RefusedError
from scheduler.operations.access import Caller
from scheduler.operations.catalog.checks import duty, managing, running
from scheduler.operations.catalog.profiles import duty as profile_duty
from scheduler.operations.workspace import Workspace
from scheduler.store import check_results
from scheduler.store import tables as t
from tests.project import gate

DAY_S = 86400


@pytest.fixture
def workspace(project):
    made = Workspace(project.root, project.root)
    made.create()
    yield made
    made.store.close()


def rows(count):
    return "id\n" + "".join(f"{n}\n" for n in range(count))


def outcomes(workspace, dataset=None, partitions=()):
    return [each.outcome for each in running.run(workspace, dataset, None, partitions)]


def test_only_an_error_fails_the_command_and_a_viewer_sees_no_data(project, workspace):
    project.write("a.csv", "id,word\n1,hunter2\n1,b\n")
    project.sched("check", "add", "a.csv", "one_of(word, 'b')", "--severity", "warning")
    project.sched("check", "add", "a.csv", "unique(id)", "--name", "keyed")
    assert "hunter2" in project.sched("check", "run", "--name", "one_of(word,b)").stdout
    assert project.json("check", "run", "a.csv", code=1)[0]["violations"] == 2

    viewer = workspace.used_by(Caller("ann", "viewer"))
    assert "hunter2" in str(managing.results(workspace))
    assert "hunter2" not in str([managing.results(viewer), managing.listing(viewer, "a.csv", 5)])
    assert "hunter2" not in project.sched("events").stdout
    assert "Give the dataset and" in project.sched("check", "remove", "a.csv", code=2).stderr
    project.sched("check", "remove", "keyed")
    [left] = project.json("check", "list")
    assert (left["last"]["outcome"], left["changed_by"]) == ("failed", workspace.author)
    assert len(managing.results(workspace, "a.csv", "keyed")) == 1


def test_the_same_bad_data_fails_again_until_the_change_is_accepted(project, workspace):
    project.write("a.csv", rows(10))
    project.define({}, checks={"a.csv": ["row_count_change(30%)", "schema_compatible()"]})
    project.write("a.csv", rows(14).replace("id", "key"))
    assert outcomes(workspace) == outcomes(workspace) == ["failed", "failed"]
    assert "40% more" in project.sched("check", "accept", "a.csv").stdout
    assert outcomes(workspace) == ["passed", "passed"]
    assert [e["kind"] for e in project.json("events")][-2:] == ["check.recovered"] * 2


@pytest.mark.both_stores
def test_a_partition_is_compared_with_its_own_past_or_the_time_before_it(workspace):
    check = Check("{region}/{date}.csv", "row_count_change(1%)", "steady")
    known = {"2027-01-01/region=eu": 1, "2027-01-03/region=eu": 3, "2027-01-02/region=us": 2}
    with workspace.store.write() as tx:
        for partition, count in known.items():
            check_results.set_baseline(tx, check, partition, Baseline(rows=count))
        asked = ["2027-01-02/region=eu", "2027-01-03/region=eu", "2027-01-01/region=us"]
        planned = [Inspection(check.dataset, each, (check,)) for each in asked]
        found = check_results.with_baselines(tx.connection, planned)
    assert [e.baselines.get("steady", Baseline()).rows for e in found] == [1, 3, None]


def test_a_request_takes_the_newest_partition_unless_it_names_others(project, workspace):
    project.write("2027-01-01.csv", rows(1))
    project.write("2027-01-02.csv", rows(2))
    managing.add(workspace, {"dataset": "{date}.csv", "rule": "row_count(2, null)"})
    assert outcomes(workspace) == ["passed"]
    named = outcomes(workspace, "{date}.csv", ["2027-01-01..2027-01-03"])
    assert named == ["failed", "passed", "error"]
    assert managing.listing(workspace)[0].failing_partitions == ["2027-01-01", "2027-01-03"]


def test_job_files_give_checks_in_either_form_and_export_gives_them_back(project, workspace):
    project.write(
        "team/checks.yaml",
        """
checks:
  a.csv:
    - references(id, ../b.csv, id)
    - shell: ./valid.sh
    - {rule: unique(id), name: keyed, severity: info, cron: 0 6 * * *, timeout: 1h}
---
checks:
  - {dataset: a.csv, sql: SELECT 1 FROM this}
""",
    )
    project.sched("apply", "team")
    stored = {check.rule: check for check in workspace.definitions().checks.values()}
    assert {check.dataset for check in stored.values()} == {"team/a.csv"}
    assert stored["shell: ./valid.sh"].cwd == "team"
    assert "references(id, b.csv, id)" in stored

    project.write("team/checks.yaml", project.sched("export", cwd="team").stdout)
    assert {change["action"] for change in project.json("apply", "team")} == {"unchanged"}
    project.write("team/checks.yaml", "checks:\n  a.csv:\n  - unique(id)\n  - rule: uniq(a)\n")
    assert "checks.yaml:4:" in project.sched("apply", "team", code=2).stderr


def test_the_first_check_of_a_misspelled_dataset_suggests_the_right_one(office):
    office.apply("""
        jobs: {load: {command: 'true', outputs: orders.csv}}
        checks: {orders.csv: [unique(id)], ordres.csv: [unique(id), not_null(id)]}
    """)
    [[note]] = [change.notes for change in office.changes if change.notes]
    assert note == 'ordres.csv is a new dataset. Did you mean "orders.csv"?'


def test_tables_go_by_the_ends_of_their_names_and_typos_in_a_rule_get_a_note(project):
    def add(dataset, rule):
        (change,) = project.json("check", "add", dataset, rule)
        return change["notes"]

    with closing(sqlite3.connect(project.root / "shop.db")) as shop:
        shop.executescript("CREATE TABLE orders (id, buyer); CREATE TABLE buyers (id)")
    project.define(
        {"copy": {"command": "true", "inputs": "db://shop/orders"}},
        connections={"shop": {"url": "sqlite:///shop.db"}},
    )
    assert "missing or has not been seen yet" in project.sched("why", "copy").stdout
    assert add("orders", "unique(id)") == []
    assert project.json("show", "orders")["name"] == "db://shop/orders"
    assert project.json("notify", "orders")["changed"] == ["db://shop/orders"]

    project.sched("import", "database", "shop")
    assert add("orders", "references(buyer, buyers, id)") == []
    assert add("buyers", "not_null(ID)") == []
    assert {each["outcome"] for each in project.json("check", "run")} == {"passed"}
    assert add("orders", "references(byuer, gone.csv, id)") == [
        'db://shop/orders had no column "byuer" when it was last read. Did you mean "buyer"?',
        "gone.csv is a new dataset.",
    ]
    project.sched("run", code=1)
    assert project.json("accept", "orders")["accepted"] == ["db://shop/orders"]

    project.sched("register", "other", "-i", "db://shop/old.orders", "--", "true")
    assert "Give it in full" in project.sched("notify", "db://shop/orders", "orders", code=2).stderr


@pytest.mark.parametrize("dataset", ["kafka://orders", "db://nowhere/orders", "report.pdf"])
def test_a_rule_that_could_never_run_is_refused(workspace, dataset):
    with pytest.raises(RefusedError, match="only a `shell:` rule"):
        managing.add(workspace, {"dataset": dataset, "rule": "not_null(id)"})
    managing.add(workspace, {"dataset": dataset, "rule": "shell: true"})


@pytest.mark.both_stores
def test_cron_times_are_owed_as_one_and_wait_for_a_writer(project, workspace):
    project.write("a.csv", rows(1))
    timed = {"a.csv": [{"rule": "shell: true", "cron": "0 6 * * *"}]}
    project.define({"write": {"command": gate("writing"), "outputs": "a.csv"}}, checks=timed)
    [added] = managing.listing(workspace)
    workload = duty.workload(workspace, added.changed_at.timestamp())
    assert not workload.due
    later = workload.next_at + 3 * DAY_S

    running = project.spawn("run", "write")
    project.reach("writing")
    assert not duty.workload(workspace, later).due
    assert outcomes(workspace) == ["error"]
    project.open("writing")
    running.wait()
    duty.carry_out(workspace, duty.workload(workspace, later).due)
    assert [(each.cause, each.outcome) for each in managing.results(workspace)] == [
        ("cron", "passed")
    ]


@pytest.mark.both_stores
def test_a_clock_that_was_a_year_ahead_leaves_no_check_or_profile_waiting(project, workspace):
    def served(now):
        restarted = Workspace(project.root, project.root)
        with closing(restarted.store):
            due = {each: each.workload(restarted, now).due for each in (duty, profile_duty)}
            for each, names in due.items():
                each.carry_out(restarted, names)
        return [len(names) for names in due.values()]

    project.define(
        {"write": {"command": "echo id > a.csv", "outputs": "a.csv"}},
        datasets={"a.csv": {"profile_cron": "@yearly"}},
        checks={"a.csv": [{"rule": "shell: true", "cron": "@yearly"}]},
    )
    project.sched("run")
    assert served(time.time() + 400 * DAY_S) == [1, 1]
    dated = (t.runs.c.ended_at, t.check_results.c.started_at, t.profiles.c.at)
    with workspace.store.write() as tx:
        for column in (*dated, t.items.c.changed_at, t.datasets.c.changed_at):
            tx.connection.execute(column.table.update().values({column: column + 400 * DAY_S}))
    assert served(time.time()) == [1, 1]
    assert served(time.time()) == [0, 0]


def test_a_command_gets_the_name_as_text_and_no_secrets(project, workspace, monkeypatch):
    name = "$(touch spliced) '.csv"
    project.write(name, "inside")
    command = 'cat "$SCHED_INPUT"; echo " $WORD$SCHED_BROKER"'
    project.define(
        {"other": {"command": "true", "secrets": "WORD"}}, checks={name: {"shell": command}}
    )
    monkeypatch.setenv("WORD", "hunter2")
    monkeypatch.setenv("SCHED_BROKER", "hunter2")
    assert running.run(workspace, None, None)[0].detail == "inside"


def test_a_check_that_hangs_or_crashes_does_not_take_the_others_with_it(project):
    found = [
        Check("x://a", "shell: kill -9 $PPID", "crashes"),
        Check("x://a", f"shell: {gate('never')}", "hangs", timeout_s=0.05),
        Check("x://a", "shell: true", "passes"),
    ]
    results = run_checks([Inspection("x://a", "", tuple(found))], Definitions(), str(project.root))
    assert [each.ruling.outcome for each in results] == ["error", "error", "passed"]
    assert "stopped after 50ms" in results[1].sentence


def test_a_process_serves_the_next_checks_clean_and_ends_when_idle(project, monkeypatch):
    def said(command):
        planned = Inspection("x://a", "", (Check("x://a", f"shell: {command}"),))
        return run_checks([planned], Definitions(), str(project.root))[0].ruling.detail.split()

    process, stray = said("sleep 600 >&- 2>&- & echo $PPID $!")
    with suppress(psutil.NoSuchProcess):
        project.until_gone(psutil.Process(int(stray)))
    monkeypatch.setattr(processes, "LINGER_S", 0)
    assert said("echo $PPID") == [process]
    project.until(lambda: not psutil.pid_exists(int(process)))


def test_a_cancelled_check_has_not_passed(project):
    cancel, planned = threading.Event(), Inspection("x://a", "", (Check("x://a", "shell: true"),))
    cancel.set()
    [result] = run_checks([planned], Definitions(), str(project.root), cancel=cancel)
    assert result.is_grave


def test_a_command_ends_with_whoever_ran_its_check(project, workspace):
    managing.add(workspace, {"dataset": "x://a", "rule": f"shell: {gate('never')}"})
    asker = project.spawn("check", "run")
    command = project.reach("never")
    asker.kill()
    project.until_gone(command)
