"""Particular behaviours of cron times. Each world begins at noon on 30 January."""

import pytest

from tests.simulation.partitioned.crontab import NIGHTLY
from tests.simulation.partitioned.world import DAY_S, PartitionWorld


@pytest.fixture
def world():
    return PartitionWorld()


def down_for(world, days):
    world.settle()
    world.crash()
    world.wait(days * DAY_S)
    world.restart()


def test_the_first_run_is_for_the_day_that_ends_after_registration(world):
    world.job("extract", writes=["raw/{date}"], cron=NIGHTLY)
    assert world.settle() == []
    assert world.wait(DAY_S) == ["extract[2027-01-30]"]


@pytest.mark.parametrize(
    ("catchup", "days"), [(None, ["01-30", "01-31", "02-01"]), ("latest", ["02-01"]), ("none", [])]
)
def test_catchup_says_which_missed_days_are_owed(world, catchup, days):
    world.job("extract", writes=["raw/{date}"], cron=NIGHTLY, catchup=catchup)
    down_for(world, days=3)
    assert world.settle() == [f"extract[2027-{day}]" for day in days]


@pytest.mark.parametrize(("catchup", "runs"), [(None, 1), ("all", 3), ("none", 0)])
def test_a_plain_job_makes_up_for_a_pause(world, catchup, runs):
    world.job("backup", writes=["backup"], cron=NIGHTLY, catchup=catchup)
    world.pause("backup")
    assert world.wait(3 * DAY_S) == []
    world.restart()
    world.resume("backup")
    assert world.settle() == ["backup"] * runs


def test_data_never_starts_a_new_cron_day_but_reruns_one_that_has_run(world):
    world.job("report", ["raw/{date}"], ["report/{date}"], cron=NIGHTLY)
    world.write("raw/2027-01-30", "first")
    assert world.settle() == []
    assert world.wait(DAY_S) == ["report[2027-01-30]"]
    world.tidy()
    world.write("raw/2027-01-30", "corrected")
    assert world.settle() == ["report[2027-01-30]"]


def test_a_time_that_comes_before_its_data_waits_for_it(world):
    world.job("report", ["raw/{date}"], ["report/{date}"], cron=NIGHTLY)
    assert world.wait(DAY_S) == []
    world.restart()
    world.write("raw/2027-01-30", "late")
    assert world.settle() == ["report[2027-01-30]"]


def test_jobs_that_share_a_time_run_upstream_first(world):
    world.job("report", ["raw/{date}"], ["report/{date}"], cron=NIGHTLY)
    world.job("extract", writes=["raw/{date}"], cron=NIGHTLY)
    assert world.wait(DAY_S) == ["extract[2027-01-30]", "report[2027-01-30]"]


def test_a_time_missed_during_a_block_runs_once_that_clears(world):
    world.job("clean", ["raw"], ["clean"])
    world.job("report", ["clean"], ["report"], cron=NIGHTLY)
    world.fail("clean", times=1)
    world.write("raw", "1")
    assert world.wait(2 * DAY_S) == ["clean"]
    world.rerun("clean")
    assert world.settle() == ["clean", "report"]
