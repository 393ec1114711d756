import shutil

import pytest

from benchmarks.history import generate

TINY = {"jobs": 24, "runs": 400, "days": 4, "until": 1_780_000_000}


@pytest.mark.sqlite_only
def test_a_copy_of_a_generated_workspace_is_at_rest_until_a_source_changes(project, tmp_path):
    made = generate(tmp_path / "original", **TINY)
    shutil.copytree(tmp_path / "original", project.root, dirs_exist_ok=True)
    runs = project.json("runs", "--limit", "0")
    assert 300 < len(runs) == made < 500
    assert {run["state"] for run in runs} == {"succeeded", "failed"}
    jobs, states = project.json("jobs"), project.states()
    assert len(jobs) == TINY["jobs"]
    off_the_clock = {states[job["name"]] for job in jobs if not job["cron"]}
    assert off_the_clock == {"ok", "failed", "blocked", "paused"}
    failed = next(run for run in runs if run["state"] == "failed")
    assert "Traceback" in project.sched("logs", failed["id"]).stdout

    project.sched("rerun", "--failed")
    assert {step["action"] for step in project.json("run", "--dry-run")} == {"skipped"}
    source = next(project.root.glob("raw/core/*.csv"))
    source.write_text("new\n")
    project.sched("run")
    assert f"{source.relative_to(project.root)} changed" in project.json("runs")[0]["cause"]


def test_the_same_arguments_give_the_same_history(make_project):
    projects = [make_project("one"), make_project("two")]
    for project in projects:
        generate(project.root, **TINY)
    one, two = (project.json("runs", "--limit", "0") for project in projects)
    assert one == two
