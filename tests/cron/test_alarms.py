"""Alarms on APScheduler, with crontab's times, and upkeep's own clock."""

import gc
import sys
import threading
import time
from contextlib import closing
from datetime import UTC, datetime
from queue import Queue
from types import SimpleNamespace

import pytest

from scheduler.engine.observing.alarms import Alarms
from scheduler.engine.observing.cron_trigger import CronTrigger
from scheduler.operations import upkeep
from scheduler.operations.workspace import Workspace


def test_the_first_time_may_be_now_and_the_next_follows_the_previous():
    trigger = CronTrigger("0 9 * * *", "Asia/Seoul")
    first, second = (datetime(2027, 1, day, tzinfo=UTC) for day in (1, 2))
    assert trigger.get_next_fire_time(None, first) == first
    assert trigger.get_next_fire_time(first, first) == second


def test_times_pass_through_a_clock_change_and_missed_ones_are_skipped():
    trigger = CronTrigger("30 1 * * *", "America/New_York")
    first = datetime(2024, 11, 3, 5, 30, tzinfo=UTC)
    assert trigger.get_next_fire_time(first, first) == datetime(2024, 11, 4, 6, 30, tzinfo=UTC)
    woken = datetime(2030, 1, 1, tzinfo=UTC)
    assert trigger.get_next_fire_time(first, woken) == datetime(2030, 1, 1, 6, 30, tzinfo=UTC)


@pytest.fixture
def alarms():
    """With no loop to hand them to, they ring in the clock's thread."""
    return Alarms(SimpleNamespace(post=lambda call: call()))


def test_a_clock_that_jumps_decades_ahead_rings_each_alarm_once(alarms, monkeypatch):
    class Later(datetime):
        @classmethod
        def now(cls, tz):
            return datetime.fromtimestamp(time.time(), tz)

    rung, real = Queue(), time.time
    with closing(alarms):
        alarms.every(600, lambda: rung.put("scan"))
        alarms.on_cron({("0 0 1 1 *", "UTC")}, lambda: rung.put("cron"))
        monkeypatch.setattr(time, "time", lambda: real() + 50 * 365 * 86400)
        monkeypatch.setattr("apscheduler.schedulers.base.datetime", Later)
        alarms.wake()
        assert {rung.get(timeout=30) for _ in range(2)} == {"scan", "cron"}
    assert rung.empty()


def test_an_alarm_that_has_rung_leaves_nothing_behind(alarms):
    def blocks_after(count):
        for _ in range(count):
            alarms.at(0, rung.release)
            assert rung.acquire(timeout=30)
        gc.collect()
        return sys.getallocatedblocks()

    rung = threading.Semaphore(0)
    with closing(alarms):
        before = blocks_after(100)
        assert blocks_after(1000) - before < 500


def test_closing_while_an_alarm_rings_raises_nothing(alarms, monkeypatch):
    def ring():
        ringing.set()
        time.sleep(0.05)

    raised, ringing = [], threading.Event()
    monkeypatch.setattr(threading, "excepthook", raised.append)
    with closing(alarms):
        alarms.at(0, ring)
        assert ringing.wait(30)
    assert raised == []


def test_upkeep_closes_in_the_midst_of_a_look(project, monkeypatch):
    def slowly(connection):
        looking.set()
        time.sleep(0.2)

    project.sched("init")
    looking = threading.Event()
    monkeypatch.setattr(upkeep, "LOOK_INTERVAL_S", 0.01)
    monkeypatch.setattr(upkeep.restored, "pause", slowly)
    working = upkeep.Upkeep(Workspace(project.root, project.root))
    assert looking.wait(30)
    closer = threading.Thread(target=working.close, daemon=True)
    closer.start()
    closer.join(30)
    assert not closer.is_alive()
