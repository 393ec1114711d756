"""Runs that outlive their scheduler or their definition."""

from tests.partitions.stories import deliver, job, noted, run
from tests.project import gate

DAYS = ["2026-02-01", "2026-02-02"]


def test_accepting_a_partition_starts_the_reader_of_a_part_of_it(project):
    deliver(project, DAYS)
    writer = job("raw/{date}.csv", first="test ! -e broken") | {"outputs": ["kafka://t/{date}"]}
    project.define({"write": writer, "read": job("kafka://t/{date}/eu")})
    assert len(run(project)) == 4
    project.write("broken", "")
    project.write(f"raw/{DAYS[0]}.csv", "corrected")
    assert run(project, code=1) == [f"write[{DAYS[0]}]"]
    project.sched("accept", "write")
    assert run(project) == [f"read[{DAYS[0]}]"]


def test_a_run_under_old_keys_does_not_become_the_jobs_latest(project):
    deliver(project, DAYS[:1])
    project.define({"sum": job("raw/{date}.csv", "days/{date}", first=gate("day"))})
    up = project.up()
    project.reach("day")
    project.define({"sum": job("raw/{date}.csv", "months/{month}", allow_partial=True)})
    project.until_printed(up, "run.succeeded sum[2026-02]")
    project.open("day")
    project.until_printed(up, f"run.succeeded sum[{DAYS[0]}]")
    assert run(project, "rerun", "sum") == ["sum[2026-02]"]


def test_a_task_that_is_defined_away_and_back_waits_for_its_own_run(project):
    project.write("in", "1")
    project.define({"load": job("in", first=gate("first"))})
    up = project.up()
    project.reach("first")
    project.define({"load": job("raw/{date}.csv")})
    project.sched("pause", "load")
    project.sched("notify", "raw/2026-02-01.csv")
    project.define({"load": job("in")})
    project.sched("resume", "load")
    project.sched("notify", "in")
    assert noted(project) == ["load"]
    project.open("first")
    project.until_printed(up, "run.succeeded load")
    assert up.poll() is None


def test_a_rerun_that_is_cancelled_before_it_runs_is_no_success(project):
    project.write("in", "1")
    project.define({"hog": job("in", first=gate("hog")), "idle": job("")})
    project.up("-j", "1")
    project.reach("hog")
    rerun = project.spawn("rerun", "idle")
    project.until(lambda: project.states()["idle"] == "queued")
    project.sched("cancel", "idle")
    assert rerun.wait() == 1
    assert "cancelled" in project.output_of(rerun)
