"""What commands say about partitions, and about mistakes with them."""

import pytest

from tests.partitions.stories import days, deliver, job, run, tasks


@pytest.mark.both_stores
def test_runs_logs_and_show_speak_of_the_partition_that_is_named(project):
    deliver(project, days(1, 3))
    project.define({"day": job("raw/{date}.csv", "day/{date}", first='echo "for $SCHED_DATE"')})
    project.sched("run")
    second = ["day", "--partition", "2026-02-02"]
    (only,) = project.json("runs", *second)
    assert project.sched("logs", *second).stdout == "for 2026-02-02\n"
    assert "Job day[2026-02-02] is ok" in project.sched("show", *second).stdout
    assert "of day[2026-02-02]" in project.sched("show", only["id"]).stdout
    assert {event["partition"] for event in project.json("events", *second)} == {"2026-02-02"}
    refusal = project.sched("logs", "day", "--partition", "2026-02-09", code=2).stderr
    assert "has not run for 2026-02-09" in refusal
    assert run(project, "rerun", "day", "--partition", "2026-02-01..2026-02-02") == [
        "day[2026-02-01]",
        "day[2026-02-02]",
    ]


def test_a_job_whose_key_no_input_has_says_so(project):
    deliver(project, days(1, 1))
    project.define({"typo": job("raw/{day}.csv", "day/{date}")})
    assert "No input has {date}" in tasks(project)["typo"]["reason"]


def test_a_bad_file_that_was_taken_away_is_given_up_as_status_advises(project):
    project.write("inbox/bad.csv", "x\n")
    project.define({"load": job("inbox/{file}.csv", first="false")})
    project.sched("run", code=1)
    (project.root / "inbox/bad.csv").unlink()
    remedy = tasks(project)["load[file=bad]"]["remedy"]
    assert remedy == "sched accept load --partition file=bad"
    project.sched(*remedy.split()[1:])
    assert run(project) == []


def test_a_mistake_is_refused_with_its_place_and_remedy(project):
    project.define({"day": job("raw/{date}.csv", "day/{date}"), "plain": job("a", "b")})
    for typed, words in {
        "run plain --partition 2026-02-01": 'job "plain": --partition: it has no partitions',
        "why day --partition 01/02/2026": "Write the year first",
        "backfill plain --from 2026-01 --to 2026-02": "sched rerun plain",
        "backfill day --from 2026-02 --to 2026-01": "Put the earlier one first",
        "set day -o day/{date-1}": "has an offset",
    }.items():
        assert words in project.sched(*typed.split(), code=2).stderr
