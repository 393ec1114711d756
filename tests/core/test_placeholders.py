"""Names with keys: their grammar, and the way from a partition to a path and back."""

from datetime import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scheduler.core.errors import RefusedError
from scheduler.core.partitions import Partition, family_of, parse_partition, template_of
from scheduler.core.periods import containing
from scheduler.core.selections import select

moments = st.datetimes(datetime(2000, 1, 3), datetime(2099, 12, 31))  # noqa: DTZ001
values = st.text(
    st.characters(exclude_characters="/\0", exclude_categories=["Cs"])
    | st.sampled_from("{}*%=,.\udce9"),
    min_size=1,
    max_size=8,
).filter(lambda value: value not in (".", ".."))


def path_of(template, partition):
    """Below the folder `raw`."""
    return "/".join(template.name_of(partition, "/ws").base[2:])


@pytest.mark.parametrize(
    "text",
    [
        "raw/{date}.csv",
        "raw/{hour}/",
        "raw/{week}.csv",
        "raw/{month:%y%m}",
        "raw/{date:%d.%m.%Y}",
        "raw/{date:%Y/%m/%d}/{hour}.log",
        "raw/y={date:%Y}/m={date:%m}/d={date:%d}/region={region}/",
        "raw/{month}/{date}_{region}.csv",
        "raw/{file}",
        "raw/{region}/{file}.{region}.csv",
    ],
)
@settings(derandomize=True, max_examples=40, deadline=None)
@given(moment=moments, first=values, second=values)
def test_a_path_gives_back_the_partition_that_filled_it(text, moment, first, second):
    template = template_of(text)
    period = containing(moment, template.grain) if template.grain else None
    partition = Partition(period, tuple(zip(template.free, (first, second), strict=False)))
    assert template.bind(path_of(template, partition).removeprefix("raw/")) == partition
    assert parse_partition(partition.text) == partition


@settings(derandomize=True, deadline=None)
@given(values | st.sampled_from(["a,b=c", "a,file=c", "file=c"]))
def test_a_partition_as_shown_selects_itself(value):
    partition = Partition(None, (("file", value),))
    assert partition.text.isprintable()
    assert select([partition.text], False, ["file"]).spelled_out(None, None) == [partition]


@pytest.mark.parametrize(
    "path",
    ["2026-02-30.csv", "2026-2-3.csv", "20260203.csv", "2026-02-03.csv.gz", "٢٠٢٦-02-03.csv"],
)
def test_a_name_that_is_not_in_the_format_is_no_partition(path):
    assert template_of("raw/{date}.csv").bind(path) is None


def test_a_day_filed_under_the_wrong_month_is_no_partition():
    assert template_of("raw/{month}/{date}.csv").bind("2026-01/2026-02-03.csv") is None


def test_a_folder_on_the_way_gives_the_keys_so_far():
    assert template_of("raw/{region}/{date}.csv").bind("eu").text == "region=eu"


def test_offsets_are_no_part_of_a_datasets_name():
    assert family_of("raw/{date-6..date:%Y%m%d}/{{a}}") == "raw/{date:%Y%m%d}/{{a}}"
    assert template_of("raw/{{date}}") is None


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("raw/{date", "no partition key"),
        ("raw/{}", "no partition key"),
        ("raw/{date-6..hour}", "no partition key"),
        ("raw/{Date}", "lower case"),
        ("raw/{day-1}", "is no time"),
        ("raw/{date..date-6}", "earlier to later"),
        ("raw/{date-5000}", "at most 1000"),
        ("raw/{date:%b}", "cannot have %b"),
        ("raw/{date:%m%d}", "Add %Y"),
        ("raw/{week:%Y-%V}", "Add %G"),
        ("raw/{month-1}/{date}", "offsets disagree"),
        ("raw/{a}/{A}", "only in case"),
    ],
)
def test_a_bad_placeholder_is_refused_with_its_name(text, words):
    with pytest.raises(RefusedError, match=words) as refusal:
        template_of(text)
    assert text in str(refusal.value)
