"""Periods, the partitions that a task reads, and those that `--partition` means."""

from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scheduler.core import periods
from scheduler.core.definitions import Job
from scheduler.core.errors import RefusedError
from scheduler.core.layout import Layout
from scheduler.core.partitions import Partition, parse_partition
from scheduler.core.periods import Grain
from scheduler.core.selections import select

NEW_YORK = "America/New_York"


def layout_of(reads, writes, **fields):
    return Layout(
        Job(command="true", inputs=(*reads.split(),), outputs=(*writes.split(),), **fields)
    )


def texts(found):
    return [each.text for each in found]


def read_by(reads, writes, task):
    layout = layout_of(reads, writes, timezone=NEW_YORK)
    return texts(layout.slices(layout.inputs[0], parse_partition(task)))


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("20270104", "2027-01-04"),
        ("2027/1/4", "2027-01-04"),
        ("2027-01-04 05:00", "2027-01-04T05"),
        ("202701", "2027-01"),
        ("2026w53", "2026-W53"),
    ],
)
def test_a_period_may_be_written_in_any_usual_way(written, meant):
    assert periods.parse_any(written).text == meant


@pytest.mark.parametrize(
    ("grain", "moment", "ended"),
    [
        (Grain.date, "2027-01-05T02:00-05:00", "2027-01-04"),
        (Grain.date, "2027-01-05T02:00+00:00", "2027-01-03"),
        (Grain.month, "2027-01-01T00:00-05:00", "2026-12"),
        (Grain.week, "2027-01-04T00:00-05:00", "2026-W53"),
        (Grain.hour, "2026-03-08T03:00-04:00", "2026-03-08T01"),
    ],
)
def test_a_cron_time_gets_the_period_that_has_just_ended(grain, moment, ended):
    at = datetime.fromisoformat(moment).timestamp()
    assert periods.just_ended(at, grain, ZoneInfo(NEW_YORK)).text == ended


def test_windows_and_gathers_follow_the_calendar():
    assert read_by("a/{date-1..date}", "b/{date}", "2028-03-01") == ["2028-02-29", "2028-03-01"]
    assert read_by("a/{month-1}", "b/{date}", "2027-01-15") == ["2026-12"]
    assert read_by("a/{date}", "b/{week}", "2026-W53")[::6] == ["2026-12-28", "2027-01-03"]
    assert read_by("a/{hour-1}", "b/{hour}", "2026-03-08T03") == ["2026-03-08T01"]
    assert len(read_by("a/{hour}", "b/{date}", "2026-03-08")) == 23
    assert len(read_by("a/{hour}", "b/{date}", "2026-11-01")) == 24


@settings(derandomize=True, max_examples=150, deadline=None)
@given(
    grains=st.tuples(st.sampled_from(Grain), st.sampled_from(Grain)).filter(
        lambda grains: {*grains} not in ({Grain.hour, Grain.month}, {Grain.hour, Grain.week})
    ),
    offsets=st.lists(st.integers(-2, 1), min_size=2, max_size=2).map(sorted),
    near=st.sampled_from(["2026-03-08T03", "2026-11-01T01", "2026-12-31T23", "2028-02-29T00"]),
    steps=st.integers(-3, 3),
)
def test_the_readers_of_a_partition_are_the_tasks_that_read_it(grains, offsets, near, steps):
    (read, own), (first, last) = grains, offsets
    window = f"a/{{{read.name}{first:+}..{read.name}{last:+}}}"
    layout = layout_of(window, f"b/{{{own.name}}}", timezone=NEW_YORK)
    template, start = layout.inputs[0], periods.parse_any(near).start

    def partition(grain):
        return Partition(periods.containing(start, grain).shifted(steps, layout.zone))

    def readers(of):
        return [task for task, _ in layout.readers(template, of)]

    task, part = partition(own), partition(read)
    assert all(task in readers(each) for each in layout.slices(template, task))
    assert all(part in layout.slices(template, each) for each in readers(part))


def test_a_jobs_keys_come_from_its_outputs_or_else_its_inputs():
    assert layout_of("a/{date}/{region}", "b/{month}").free == ()
    assert not layout_of("a/{file}", "b").is_partitioned
    assert layout_of("a/{file}", "b", each=True).free == ("file",)
    assert layout_of("a/{date}", "").grain is Grain.date


@pytest.mark.parametrize(
    ("reads", "writes", "fields", "words"),
    [
        ("a", "b", {"each": True}, "needs an input with a key"),
        ("a/{file}", "b/{file}", {"since": "2027-01-01"}, "needs a time key"),
        ("a/{date}", "b/{date-1}", {}, "has an offset"),
        ("a/{date}", "b/{date} c.csv", {}, "would overwrite c.csv"),
        ("a/{date-1}", "b", {}, "the job has none"),
        ("b/{date+1}", "b/{date}", {}, "its own future"),
        ("a/{file}.csv", "a/{file}.out.csv", {}, "taken for a partition"),
    ],
)
def test_keys_that_cannot_work_together_are_refused(reads, writes, fields, words):
    with pytest.raises(RefusedError, match=words):
        layout_of(reads, writes, **fields).check("/ws")


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        (["2027-01-31..2027-02-01"], ["2027-01-31", "2027-02-01"]),
        (["date=2027-01-04", "2027-01-04T05"], ["2027-01-04"]),
        (["2027-01-04/region=eu"], ["2027-01-04/region=eu"]),
        (["2027-01-04,region=eu", "region=us"], ["2027-01-04/region=eu", "2027-01-04/region=us"]),
    ],
)
def test_selectors_spell_out_partitions(written, meant):
    assert texts(select(written, True, ["region"]).spelled_out(Grain.date, UTC)) == meant


@pytest.mark.parametrize(
    ("written", "words"),
    [
        ("yesterday", "Write the year first"),
        ("2027-02-30", "not a date in the calendar"),
        ("2027-01-04..", "lacks an end"),
        ("2027-02..2027-01", "earlier one first"),
        ("regoin=eu", 'Did you mean "region"'),
        ("region=..", "one path segment"),
        ("region=a%2Fb", "one path segment"),
        ("1900-01..2999-12", "Take fewer"),
    ],
)
def test_a_bad_selector_is_refused(written, words):
    with pytest.raises(RefusedError, match=words):
        select([written], True, ["region"]).spelled_out(Grain.date, UTC)
