"""Running a range of old partitions again."""

from tests.partitions.stories import days, deliver, job, labels, noted, run, settled, states, tasks
from tests.project import gate

BACKFILL = ["backfill", "day", "--from", "2026-02-01", "--to", "2026-02-04"]
GATED = f"case $SCHED_DATE in 2026-02-*) {gate('$SCHED_DATE')};; esac"


def define(project, first="true"):
    """Four days from before the job began, so that only a backfill takes them."""
    deliver(project, days(1, 4))
    project.define(
        {
            "day": job("raw/{date}.csv", "day/{date}", since="2026-03-01", first=first),
            "month": job("day/{date}", "month/{month}", allow_partial=True),
        }
    )


def test_a_backfill_does_what_its_preview_said_and_gathers_once(project):
    define(project)
    preview = [f"{s['job']}[{s['partition']}]" for s in project.json(*BACKFILL, "--dry-run")]
    assert preview == [*labels("day", days(1, 4)), "month[2026-02]"]
    assert run(project, *BACKFILL) == preview

    (project.root / "day/2026-02-02").unlink()
    assert run(project) == []
    assert run(project, *BACKFILL) == preview
    assert project.read("month/2026-02").split() == days(1, 4)


def test_a_backfill_keeps_to_its_share_and_survives_a_kill(project):
    define(project, GATED)
    up = project.up("-j", "4")
    follower = project.spawn(*BACKFILL)
    project.reach("2026-02-01")
    project.reach("2026-02-02")
    deliver(project, ["2026-03-01"])
    project.until_reads("month/2026-03", "2026-03-01\n")
    assert "its backfill (2 slots)" in tasks(project)["day[2026-02-03]"]["reason"]

    for process in (follower, up):
        process.kill()
        process.wait()
    project.open("2026-02-01")
    project.up("-j", "4")
    for day in days(2, 4):
        project.open(day)
    assert settled(project, "month[2026-02]") == [
        *labels("day", [*days(1, 4), "2026-03-01"]),
        *labels("month", ["2026-02", "2026-03"]),
    ]


def test_fresh_data_goes_ahead_of_a_backfill(project):
    define(project, GATED)
    project.up("-j", "1")
    follower = project.spawn(*BACKFILL)
    project.reach("2026-02-01")
    deliver(project, ["2026-03-01"])
    project.until(lambda: states(project).get("day[2026-03-01]") == "queued")
    for day in days(1, 4):
        project.open(day)
    assert follower.wait() == 0
    assert noted(project)[:3] == ["day[2026-02-01]", "day[2026-03-01]", "month[2026-03]"]
    assert "succeeded  day[2026-02-04]" in project.output_of(follower)
    assert "5 succeeded" in project.output_of(follower)


def test_cancel_ends_a_backfill_for_good(project):
    define(project, GATED)
    follower = project.spawn(*BACKFILL, "--max-slots", "1")
    project.reach("2026-02-01")
    project.sched("cancel", "day")
    assert follower.wait() == 1
    assert noted(project) == ["day[2026-02-01]"]
    project.up()
    deliver(project, ["2026-03-01"])
    assert settled(project, "month[2026-03]") == [
        *labels("day", ["2026-02-01", "2026-03-01"]),
        "month[2026-03]",
    ]
