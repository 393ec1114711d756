import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scheduler.core import units
from scheduler.core.errors import RefusedError

seeded = settings(derandomize=True, database=None, deadline=None)


@pytest.mark.parametrize(
    ("text", "seconds"),
    [("90s", 90), ("1h30m", 5400), (" 1H 30M ", 5400), ("1.5d", 129_600), ("50ms", 0.05), ("0", 0)],
)
def test_durations_read_as_people_write_them(text, seconds):
    assert units.parse_duration(text) == seconds


@pytest.mark.parametrize("text", ["", "5", "-1s", "1h30", "5 minutes", "1,5h", "1e3s", "9999w"])
def test_a_doubtful_duration_is_refused(text):
    with pytest.raises(RefusedError):
        units.parse_duration(text)


@seeded
@given(st.integers(0, 10**11))
def test_a_formatted_duration_reads_back_exactly(milliseconds):
    seconds = milliseconds / 1000
    assert units.parse_duration(units.format_duration(seconds)) == seconds


def test_elapsed_time_is_rounded_for_reading():
    shown = [units.format_elapsed(seconds) for seconds in (-1, 0.0432, 2.54, 3725.4)]
    assert shown == ["0s", "43ms", "2.5s", "1h2m5s"]


def test_sizes_count_in_powers_of_two():
    assert [units.parse_size(text) for text in ("4096", "2 kb", "1MB")] == [4096, 2048, 2**20]
    assert [units.format_size(size) for size in (0, 1536, 2**30)] == ["0 B", "1.5 KB", "1.0 GB"]
    with pytest.raises(RefusedError):
        units.parse_size("big")


def test_a_long_list_ends_in_a_count_but_never_in_one_more():
    shown = [units.listed(words) for words in ("", "a", "ab", "abcd", "abcde")]
    assert shown == ["", "a", "a and b", "a, b, c and d", "a, b, c and 2 more"]


def test_printable_text_keeps_its_letters_and_cannot_steer_a_terminal():
    assert units.printable("결제\x1b[2J\n\udcff") == r"결제\x1b[2J\n\udcff"
