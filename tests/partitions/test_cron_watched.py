"""Cron jobs under a real scheduler. Times are missed by backdating the jobs' registration."""

import time
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from sqlalchemy import delete, insert, select

from scheduler.core.records import JobMemory
from scheduler.operations.workspace import Workspace
from scheduler.store import tables as t
from tests.partitions.stories import (
    NOTE,
    backdate,
    deliver,
    job,
    labels,
    noted,
    run,
    settled,
    states,
    tasks,
)
from tests.project import gate


class Daily:
    """A schedule whose last time was hours ago and whose next is hours away."""

    def __init__(self, zone="UTC"):
        self.last = (datetime.now(UTC) - timedelta(hours=12)).astimezone(ZoneInfo(zone))
        self.fields = {"cron": f"{self.last.minute} {self.last.hour} * * *", "timezone": zone}

    def miss(self, project, times):
        backdate(project, self.last - timedelta(days=times - 1, hours=1))

    def days(self, times):
        """The partitions of the last few times."""
        return [str(self.last.date() - timedelta(days=back)) for back in range(times, 0, -1)]


@pytest.fixture
def daily():
    return Daily()


def test_a_job_runs_when_its_minute_comes(project):
    project.define({"report": job("tick.txt", "report.txt")})
    project.up()
    tick = 'echo "$SCHED_RUN_ID" > tick.txt'
    project.sched("register", "tick", "--cron", "* * * * *", "-o", "tick.txt", "--", tick)
    project.until(lambda: project.read("report.txt"), timeout_s=100)
    assert "cron" in project.json("runs", "tick")[-1]["cause"]


def test_missed_times_are_owed_as_catchup_says_and_only_once(project, daily):
    east = Daily("Pacific/Kiritimati")
    project.define(
        {
            "plain": job("", **daily.fields),
            "every": job("", catchup="all", **daily.fields),
            "never": job("", catchup="none", **daily.fields),
            "days": job("", "days/{date}", **daily.fields),
            "east": job("", "east/{date}", **east.fields),
            "newest": job("", "newest/{date}", catchup="latest", **daily.fields),
            "reader": job("days/{date}", "reader/{date}"),
        }
    )
    daily.miss(project, 3)
    assert "sched up" in tasks(project)["plain"]["reason"]
    up = project.up()
    owed = [
        *labels("days", daily.days(3)),
        *labels("east", east.days(3)),
        *["every"] * 3,
        *labels("newest", daily.days(1)),
        "plain",
        *labels("reader", daily.days(3)),
    ]
    assert settled(project, "plain") == owed
    up.kill()
    up.wait()
    project.up()
    assert run(project, "rerun", "never") == ["never"]
    assert set(states(project).values()) == {"ok"}
    assert noted(project) == []


def test_a_clock_that_was_a_year_ahead_leaves_no_job_waiting_for_that_year(project, daily):
    project.define({"plain": job("", **daily.fields)})
    ahead = datetime.now(UTC) + timedelta(days=365)
    backdate(project, ahead)
    store = Workspace(project.root, project.root).store
    with store.write() as tx:
        memory = JobMemory(cron_cursor=ahead.timestamp())
        tx.connection.execute(delete(t.job_states))
        tx.connection.execute(insert(t.job_states).values(job_id=1, memory=memory))

    def counted_from():
        with store.read() as connection:
            cursor = connection.scalar(select(t.job_states.c.memory)).cron_cursor
            return max(cursor, connection.scalar(select(t.jobs.c.scheduled_at)))

    project.up()
    project.until(lambda: counted_from() <= time.time())
    assert noted(project) == []


def test_times_in_a_pause_are_owed_until_the_job_is_resumed(project, daily):
    project.define(
        {"days": job("", "days/{date}", paused=True, **daily.fields), "on": job("", **daily.fields)}
    )
    daily.miss(project, 2)
    project.up()
    assert settled(project, "on") == ["on"]
    project.sched("resume", "days")
    expected = labels("days", daily.days(2))
    assert settled(project, expected[-1]) == expected


def test_a_cron_job_waits_for_its_inputs_and_for_what_is_in_flight(project, daily):
    project.write("raw.csv", "new\n")
    project.write("clean.csv", "old\n")
    project.define(
        {
            "clean": job("raw.csv", "clean.csv", first=gate("clean")),
            "report": job("clean.csv", "report.csv", **daily.fields),
            "either": job("extra.csv", "either.csv", when="any", **daily.fields),
        }
    )
    daily.miss(project, 1)
    project.up()
    project.reach("clean")
    assert states(project) == {"clean": "running", "report": "waiting", "either": "waiting"}
    project.open("clean")
    assert settled(project, "report") == ["clean", "report"]
    assert project.read("report.csv") == "new\n"

    project.write("extra.csv", "here\n")
    assert settled(project, "either") == ["either"]
    project.write("raw.csv", "newer\n")
    project.write("extra.csv", "changed\n")
    project.until_reads("clean.csv", "newer\n")
    assert settled(project, "either") == ["clean", "either"]
    assert run(project, "rerun", "clean") == ["clean", "report"]


def test_a_cron_partition_waits_for_its_day_and_runs_again_for_late_data(project, daily):
    earlier, first, second = daily.days(3)
    project.write(f"raw/{earlier}.csv", "from before the job\n")
    project.write(f"raw/{second}.csv", "b\n")
    project.define({"day": job("raw/{date}.csv", "day/{date}", **daily.fields)})
    daily.miss(project, 2)
    project.up()
    assert settled(project, f"day[{second}]") == [f"day[{second}]"]
    project.write(f"raw/{first}.csv", "a\n")
    assert settled(project, f"day[{first}]") == [f"day[{first}]"]
    project.write(f"raw/{earlier}.csv", "still from before\n")
    project.write(f"raw/{second}.csv", "late\n")
    assert settled(project, f"day[{second}]") == [f"day[{second}]"]


def test_missed_times_take_in_the_partitions_that_came_while_it_was_down(project, daily):
    (day,) = daily.days(1)
    deliver(project, [f"{region}/{day}" for region in ("eu", "us")])
    project.define(
        {
            "clean": job("raw/{region}/{date}.csv", "clean/{region}/{date}"),
            "each": job("raw/{region}/{date}.csv", "each/{region}/{date}", **daily.fields),
            "total": job("clean/{region}/{date}", "total.csv", **daily.fields),
        }
    )
    daily.miss(project, 1)
    project.up()
    both = [f"{day}/region=eu", f"{day}/region=us"]
    assert settled(project, "total") == [*labels("clean", both), *labels("each", both), "total"]
    assert project.read("total.csv").split() == [f"eu/{day}", f"us/{day}"]


def test_run_starts_a_cron_job_only_by_name(project):
    # Somewhere it is about noon, so the day cannot end during the test.
    zone = f"Etc/GMT{datetime.now(UTC).hour - 12:+}"
    yesterday = datetime.now(ZoneInfo(zone)).date() - timedelta(days=1)
    project.define({"pull": job("", "pull/{date}", cron="@daily", timezone=zone)})
    assert run(project) == []
    assert run(project, "run", "pull") == [f"pull[{yesterday}]"]
    assert run(project, "run", "pull") == []
    assert run(project, "rerun", "pull") == [f"pull[{yesterday}]"]


def test_an_imported_crontab_runs_once_resumed_and_owes_nothing_from_its_pause(project, daily):
    line = f"{daily.fields['cron']} cd {project.root} && {NOTE}"
    project.write("tab", f"CRON_TZ=UTC\n{line} # a\n{line} # b\n")
    project.sched("init")
    dropped, kept = (j["name"] for j in project.json("import", "crontab", "tab", "--user")["jobs"])
    project.sched("set", kept, "--catchup", "latest")
    daily.miss(project, 2)
    project.up()
    project.sched("resume", "--tag", "crontab")
    assert settled(project, kept) == [kept]
    assert "next cron time" in tasks(project)[dropped]["reason"]


def test_a_region_that_arrives_after_the_cron_time_still_gets_its_day(project, daily):
    before, day = daily.days(2)
    project.write(f"raw/{day}/eu", "on time")
    project.define({"sum": job("raw/{date}/{region}", "sum/{date}/{region}", **daily.fields)})
    daily.miss(project, times=1)
    project.up()
    assert settled(project, f"sum[{day}/region=eu]") == [f"sum[{day}/region=eu]"]
    for date in (before, daily.last.date(), day):
        project.write(f"raw/{date}/us", "from before the job, too early, and late")
    assert settled(project, f"sum[{day}/region=us]") == [f"sum[{day}/region=us]"]
