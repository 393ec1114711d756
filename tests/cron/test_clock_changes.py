"""Times around clock changes, against examples and a minute-by-minute model of Debian's cron."""

from datetime import datetime
from itertools import islice, takewhile
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scheduler.core.cron import last_time, times_after

HOUR = 3600
CHANGES = [
    ("America/New_York", "2024-03-10T07:00Z"),
    ("America/New_York", "2024-11-03T06:00Z"),
    ("America/Santiago", "2024-04-07T03:00Z"),  # midnight, back into the day before
    ("America/Santiago", "2024-09-08T04:00Z"),  # a day without a midnight
    ("America/Havana", "2024-03-10T05:00Z"),
    ("America/Havana", "2024-11-03T05:00Z"),  # a day with two
    ("Australia/Lord_Howe", "2024-04-06T15:00Z"),  # half an hour
    ("Australia/Lord_Howe", "2024-10-05T15:30Z"),
    ("Pacific/Chatham", "2024-09-28T14:00Z"),  # at 02:45
    ("Europe/Dublin", "2024-10-27T01:00Z"),  # its winter time is the exception
    ("Antarctica/Troll", "2024-03-31T01:00Z"),  # two hours
    ("Antarctica/Troll", "2024-10-27T01:00Z"),
    ("Pacific/Apia", "2011-12-30T10:00Z"),  # a whole day
]
#: Each field's spellings, with their meaning, so that the model needs no parser.
MINUTES = {"*": range(60), "*/20": (0, 20, 40), "0": (0,), "30": (30,), "15,45,59": (15, 45, 59)}
HOURS = {"*": range(24), "*/2": range(0, 24, 2), "0-23": range(24), "1-3": (1, 2, 3)}
HOURS |= {str(hour): (hour,) for hour in (0, 1, 2, 3, 23)}
WEEKDAYS = {"*": range(1, 8), "0": (7,), "sat": (6,), "mon-fri": range(1, 6)}


def epoch(text):
    return int(datetime.fromisoformat(text).timestamp())


def debian_cron(minute, hour, weekday, zone, start, end):
    """Wake each minute, and compare the clock with the last minute whose jobs were run."""

    def clock(instant):
        return (
            instant + int(datetime.fromtimestamp(instant, zone).utcoffset().total_seconds())
        ) // 60

    def matches(wall):
        day = (wall // 1440 + 3) % 7 + 1
        in_day = wall % 60 in MINUTES[minute] and wall // 60 % 24 in HOURS[hour]
        return in_day and day in WEEKDAYS[weekday]

    is_wild = "*" in minute + hour
    done = clock(start)
    for instant in range(start + 60, end + 1, 60):
        now = clock(instant)
        if abs(now - done) > 180:
            done = now - 1
        if any(map(matches, [now] if is_wild else range(done + 1, now + 1))):
            yield instant
        done = max(done, now)


@pytest.mark.parametrize(("zone", "change"), CHANGES)
@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(
    fields=st.tuples(*(st.sampled_from(list(field)) for field in (MINUTES, HOURS, WEEKDAYS))),
    start_s=st.integers(-12, 12).map(lambda n: n * 600),
    nudge_s=st.sampled_from([-0.5, 0, 0.5]),
    length_s=st.integers(0, 26 * 4).map(lambda n: n * 900),
)
def test_times_are_those_of_debians_cron(zone, change, fields, start_s, nudge_s, length_s):
    expression = "{} {} * * {}".format(*fields)
    after = epoch(change) + start_s + nudge_s
    until = after + length_s
    model = debian_cron(*fields, ZoneInfo(zone), epoch(change) - 3 * HOUR, int(until))
    expected = [time for time in model if time > after]
    assert list(takewhile(lambda t: t <= until, times_after(expression, zone, after))) == expected
    assert last_time(expression, zone, after, until) == max(expected, default=None)


@pytest.mark.parametrize(("zone", "change"), CHANGES)
def test_the_clocks_really_change_then(zone, change):
    before, after = (datetime.fromtimestamp(epoch(change) + s, ZoneInfo(zone)) for s in (-1, 0))
    assert before.utcoffset() != after.utcoffset()


def in_new_york(expression, after):
    zone = ZoneInfo("America/New_York")
    times = islice(times_after(expression, zone.key, epoch(after)), 2)
    return [f"{datetime.fromtimestamp(time, zone):%d %H:%M %Z}" for time in times]


def test_a_skipped_time_runs_as_soon_as_the_clocks_have_changed():
    assert in_new_york("30 2 * * *", "2024-03-10T00:00-05:00") == ["10 03:00 EDT", "11 02:30 EDT"]


def test_a_repeated_time_runs_once_even_after_a_restart_between_the_two():
    assert in_new_york("30 1 * * *", "2024-11-03T00:00-04:00") == ["03 01:30 EDT", "04 01:30 EST"]
    assert in_new_york("30 1 * * *", "2024-11-03T01:10-05:00") == ["04 01:30 EST", "05 01:30 EST"]


def test_an_hourly_job_runs_in_both_of_the_repeated_hours():
    assert in_new_york("@hourly", "2024-11-03T00:30-04:00") == ["03 01:00 EDT", "03 01:00 EST"]
