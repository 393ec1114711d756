"""Particular behaviours of partitions, as short dialogues. The referee judges these too."""

from unittest.mock import Mock

import pytest

from scheduler.core import decisions
from tests.simulation.commands import constant
from tests.simulation.partitioned.shapes import days_in, shifted
from tests.simulation.partitioned.world import PartitionWorld

MON, TUE, WED, THU, *_ = WEEK = days_in("2027-W04")


@pytest.fixture
def world():
    return PartitionWorld()


def arrive(world, *days, content="first", folder="raw"):
    for day in days:
        world.write(f"{folder}/{day}", content)


def put_away(world):
    """Let everything run, and then leave it in the store."""
    world.settle()
    world.tidy()
    assert world.settle() == []


def each(name, *days):
    return [f"{name}[{day}]" for day in days]


def test_a_late_day_reruns_the_windows_and_the_month_that_read_it(world):
    world.job("clean", ["raw/{date}"], ["clean/{date}"])
    world.job("trend", ["clean/{date-1..date}"], ["trend/{date}"])
    world.job("month", ["clean/{date}"], ["month/{month}"])
    arrive(world, *days_in("2027-02"))
    put_away(world)
    arrive(world, "2027-02-10", content="corrected")
    assert sorted(world.settle()) == [
        "clean[2027-02-10]",
        "month[2027-02]",
        *each("trend", "2027-02-10", "2027-02-11"),
    ]


def test_a_week_waits_for_every_day_and_names_the_gap(world):
    world.job("week", ["raw/{date}"], ["week/{week}"])
    arrive(world, MON, *WEEK[2:])
    assert world.settle() == []
    assert f"raw/{TUE}" in world.status("week[2027-W04]").reason
    arrive(world, TUE)
    assert world.settle() == ["week[2027-W04]"]


def test_a_week_that_has_lost_a_day_stands_until_the_day_is_back(world):
    world.job("week", ["raw/{date}"], ["week/{week}"], allow_partial=True)
    arrive(world, MON, TUE)
    put_away(world)
    world.delete(f"raw/{MON}")
    arrive(world, WED)
    assert world.settle() == []
    arrive(world, MON)
    assert world.settle() == ["week[2027-W04]"]


def test_a_running_total_goes_in_order_from_the_day_that_changed(world):
    world.job("total", ["raw/{date}", "total/{date-1}"], ["total/{date}"])
    arrive(world, THU, WED, TUE, MON)
    assert world.settle() == each("total", MON, TUE, WED, THU)
    world.tidy()
    arrive(world, TUE, content="corrected")
    assert world.settle() == each("total", TUE, WED, THU)


def test_a_failed_day_blocks_only_what_reads_it(world):
    world.job("clean", ["raw/{date}"], ["clean/{date}"])
    world.job("report", ["clean/{date}"], ["report/{date}"])
    world.fail(f"clean[{MON}]", times=1)
    arrive(world, MON, TUE)
    assert world.settle() == [*each("clean", MON, TUE), f"report[{TUE}]"]
    world.restart()
    assert world.status(f"report[{MON}]").state == "blocked"
    world.rerun(f"clean[{MON}]")
    assert world.settle() == [f"clean[{MON}]", f"report[{MON}]"]


def test_a_blocked_day_whose_input_comes_out_the_same_is_not_rerun(world):
    world.job("clean", ["raw/{date}"], ["clean/{date}"], does=constant)
    world.job("report", ["clean/{date}"], ["report/{date}"])
    arrive(world, MON)
    put_away(world)
    world.fail(f"clean[{MON}]", times=1)
    arrive(world, MON, content="corrected")
    world.settle()
    world.rerun(f"clean[{MON}]")
    assert world.settle() == [f"clean[{MON}]"]


def test_a_plain_input_reruns_every_day_whose_output_has_not_expired(world):
    world.job("price", ["raw/{date}", "rates"], ["price/{date}"])
    world.write("rates", "1")
    arrive(world, MON, TUE, WED)
    put_away(world)
    world.delete(f"price/{MON}")
    put_away(world)
    world.write("rates", "2")
    assert world.settle() == each("price", TUE, WED)


def test_days_loaded_into_one_table_take_turns_and_its_reader_runs_once(world):
    world.job("load", ["raw/{date}"], ["db://dw/orders"], each=True)
    world.job("report", ["db://dw/orders"], ["report"])
    arrive(world, MON, TUE, WED)
    assert world.settle() == [*each("load", MON, TUE, WED), "report"]


def test_only_a_backfill_runs_the_days_before_since(world):
    world.job("clean", ["raw/{date}"], ["clean/{date}"], since=WED)
    arrive(world, MON, TUE, WED)
    assert world.settle() == [f"clean[{WED}]"]
    world.backfill(f"clean[{MON}]")
    assert world.settle() == [f"clean[{MON}]"]


def test_pausing_and_resuming_a_day_before_since_does_not_run_it(world):
    world.job("clean", ["raw/{date}"], ["clean/{date}"], since=WED)
    arrive(world, MON)
    world.pause_partitions("clean", MON)
    world.settle()
    world.pause_partitions("clean")
    assert world.settle() == []


def test_a_day_that_was_only_asked_about_is_not_the_start_of_a_running_total(world):
    world.job("total", ["raw/{date}", "total/{date-1}"], ["total/{date}"])
    world.rerun(f"total[{MON}]")
    assert world.settle() == []
    arrive(world, WED)
    assert world.settle() == [f"total[{WED}]"]


def test_the_expiry_of_a_first_day_that_never_ran_does_not_start_the_second(world):
    world.job("total", ["raw/{date}", "more/{date}", "total/{date-1}"], ["total/{date}"])
    arrive(world, MON, TUE)
    arrive(world, TUE, folder="more")
    assert world.settle() == []
    world.delete(f"raw/{MON}")
    assert world.settle() == []


def test_a_backfill_keeps_to_its_cap_across_a_restart(world):
    world.job("clean", ["raw/{date}"], ["clean/{date}"], since=THU)
    arrive(world, MON, TUE)
    world.backfill(*each("clean", MON, TUE), slots=1)
    assert world.wait(0.5) == [f"clean[{MON}]"]
    world.restart()
    assert world.wait(0.1) == []
    assert world.settle() == [f"clean[{TUE}]"]


def test_the_work_for_a_late_day_does_not_grow_with_the_days_in_the_store(monkeypatch):
    def work(days):
        world = PartitionWorld()
        world.job("clean", ["raw/{date}"], ["clean/{date}"])
        world.job("trend", ["clean/{date-2..date}"], ["trend/{date}"])
        world.job("week", ["clean/{date}"], ["week/{week}"])
        world.job("total", ["trend/{date}"], ["total"])
        arrive(world, *(shifted(MON, step) for step in range(-7, days - 7)))
        put_away(world)
        with monkeypatch.context() as patch:
            patch.setattr(decisions, "decide", decide := Mock(wraps=decisions.decide))
            arrive(world, TUE, content="corrected")
            assert len(world.wait(60)) == 6
        return decide.call_count, len(world.leader.board.tasks)

    assert work(days=140) == work(days=21)
