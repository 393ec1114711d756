"""Incidents, as a user opens and resolves them."""

import pytest

from tests.engine.stage import CLOCK, catch_up, reason, step
from tests.project import gate

CHAIN = {
    "load": step("raw", "marts/clean") | {"owner": "billing"},
    "sum": step("marts/clean", "sum") | {"owner": "finance"},
    "report": step("sum", "report", cron="0 0 1 1 *"),
    "other": step("raw", "other"),
}


def test_a_hold_blocks_all_descendants_and_spares_the_writer(project):
    project.write("raw", "1")
    project.define(CHAIN)
    project.sched("run", "report", "other")
    opened = project.json("incident", "open", "clean", "-m", "Doubled", "--hold", cwd="marts")
    assert (opened["id"], opened["dataset"], opened["state"]) == (1, "marts/clean", "open")
    assert project.states() == {"load": "ok", "sum": "blocked", "report": "blocked", "other": "ok"}
    assert reason(project, "report") == (
        "Blocked by incident 1 on marts/clean: Doubled. Resolve it with `sched incident resolve 1`."
    )
    assert "Incident 1 on marts/clean" in project.sched("show", "dataset:report").stdout
    assert project.json("show", "other")["incidents"] == []

    project.write("raw", "2")
    assert "incident 1" in project.sched("rerun", "load", "--dry-run").stdout
    said = project.sched("rerun", "load", code=1).stdout
    assert "It blocks 2 jobs" in said
    assert "Lift it with: sched incident resolve 1" in said
    assert (project.read("marts/clean"), project.read("sum")) == ("2", "1")

    (resolved,) = project.json("incident", "resolve", "marts/clean", "-m", "Reloaded")
    assert (resolved["note"], resolved["resolved_by"]) == ("Reloaded", opened["opened_by"])
    project.sched("run", "report")
    assert project.read("report") == "2"
    assert project.json("incident", "list") == []
    assert "already resolved" in project.sched("incident", "resolve", "1", code=2).stderr


def test_a_running_job_finishes_and_what_is_owed_runs_once_after_a_restart(project):
    project.write("raw", "1")
    project.define(CLOCK | {"a": step("raw", "a", gate("a")), "b": step("a", "b")})
    scheduler = project.up()
    project.reach("a")
    project.sched("incident", "open", "raw", "-m", "Wrong file", "--hold")
    project.open("a")
    project.until_reads("a", "1")
    project.write("raw", "2")
    project.sched("down")
    scheduler.wait()
    project.up()
    catch_up(project)
    assert [job for job in project.ran() if job != "clock"] == ["a"]
    project.sched("incident", "resolve", "1")
    project.until_reads("b", "2")
    assert [job for job in project.ran() if job != "clock"] == ["a", "a", "b"]


def test_a_hold_on_one_partition_leaves_the_others_and_blocks_a_gather(project):
    for day in ("01", "02"):
        project.write(f"in/2026-03-{day}", day)
    copy = {"command": 'cp "$SCHED_INPUT" "$SCHED_OUTPUT"', "inputs": "in/{date}"}
    project.define(
        {
            "copy": copy | {"outputs": "out/{date}"},
            "all": {"command": "cat out/* > all", "inputs": "out/{date}", "outputs": "all"},
        }
    )
    project.sched("run")
    project.sched("incident", "open", "in/", "--partition", "2026-03-01", "-m", "Short", "--hold")
    blocked = project.json("status", "--state", "blocked")
    assert [(task["job"], task["partition"]) for task in blocked] == [
        ("copy", "2026-03-01"),
        ("all", None),
    ]
    project.sched("backfill", "copy", "--from", "2026-03-01", "--to", "2026-03-02", code=1)
    assert project.json("runs", "--limit", "1")[0]["partition"] == "2026-03-02"
    assert len(project.ran()) == 4


@pytest.mark.both_stores
def test_a_hold_on_an_imported_table_reaches_the_jobs_that_read_its_view(project):
    reader = {"command": "true", "inputs": "db://wh/paying", "cron": "0 0 1 1 *"}
    project.define({"mail": reader}, connections={"wh": {"dialect": "postgres"}})
    project.write("log.sql", "CREATE VIEW paying AS SELECT id FROM users;")
    project.sched("import", "queries", "log.sql", "--connection", "wh")
    project.sched("incident", "open", "users", "-m", "Only a warning")
    assert project.states() == {"mail": "waiting"}
    project.sched("incident", "open", "users", "-m", "Duplicates", "--hold")
    assert project.states() == {"mail": "blocked"}
    assert [each["id"] for each in project.json("show", "mail")["incidents"]] == [2, 1]
    assert len(project.json("incident", "resolve", "users")) == 2


def test_a_mistake_is_refused_with_a_way_on(project):
    project.define(CHAIN)

    def refusal(*words):
        return project.sched("incident", *words, code=2).stderr

    assert '"marts/clean"' in refusal("open", "marts/claen", "-m", "x")
    assert "message is empty" in refusal("open", "raw", "-m", " ")
    assert "no partitions" in refusal("open", "raw", "-m", "x", "--partition", "2026-03-01")
    assert "no incident 7" in refusal("resolve", "7")
    (project.root / "link").symlink_to("marts")
    assert project.json("incident", "open", "link", "-m", "All of it")["dataset"] == "marts"
    assert "`sched incident resolve 1`" in refusal("resolve", "marts/clean")
