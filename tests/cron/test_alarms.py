"""APScheduler on crontab's times."""

from datetime import UTC, datetime
from queue import Queue

from apscheduler.events import EVENT_JOB_EXECUTED
from apscheduler.schedulers.background import BackgroundScheduler

from scheduler.engine.cron_trigger import CronTrigger


def test_the_first_time_may_be_now_and_the_next_follows_the_previous():
    trigger = CronTrigger("0 9 * * *", "Asia/Seoul")
    first, second = (datetime(2027, 1, day, tzinfo=UTC) for day in (1, 2))
    assert trigger.get_next_fire_time(None, first) == first
    assert trigger.get_next_fire_time(first, first) == second


def test_a_real_scheduler_fires_at_each_time_across_a_clock_change():
    fired = Queue()
    scheduler = BackgroundScheduler(timezone=UTC)
    scheduler.add_listener(lambda event: fired.put(event.scheduled_run_time), EVENT_JOB_EXECUTED)
    # Begun in the past, so that the times are due without waiting for them.
    first = datetime(2024, 11, 3, 5, 30, tzinfo=UTC)
    trigger = CronTrigger("30 1 3,4 11 *", "America/New_York")
    scheduler.add_job(int, trigger, next_run_time=first, coalesce=False, misfire_grace_time=None)
    scheduler.start()
    try:
        times = [fired.get(timeout=30) for _ in range(2)]
    finally:
        scheduler.shutdown()
    assert times == [first, datetime(2024, 11, 4, 6, 30, tzinfo=UTC)]
