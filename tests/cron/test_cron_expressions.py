"""What an expression or a zone means, and what is said about one that means nothing."""

from datetime import UTC, datetime
from itertools import islice

import pytest

from scheduler.core.cron import in_words, last_time, parse_cron, parse_zone, times_after
from scheduler.core.errors import RefusedError

FRIDAY = datetime(2027, 1, 1, tzinfo=UTC).timestamp()


def next_times(expression):
    times = islice(times_after(parse_cron(expression), "UTC", FRIDAY), 3)
    return ", ".join(f"{datetime.fromtimestamp(time, UTC):%m-%d %H:%M}" for time in times)


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("0 0 * * 0", "01-03 00:00, 01-10 00:00, 01-17 00:00"),
        ("0 0 * * 7", "01-03 00:00, 01-10 00:00, 01-17 00:00"),
        ("0 9 * * Mon-FRI", "01-01 09:00, 01-04 09:00, 01-05 09:00"),
        ("0 0 * * 6-7", "01-02 00:00, 01-03 00:00, 01-09 00:00"),
        ("0 0 1 feb,DEC *", "02-01 00:00, 12-01 00:00, 02-01 00:00"),
        ("10-50/20 3 * * *", "01-01 03:10, 01-01 03:30, 01-01 03:50"),
        ("0 0 L * *", "01-31 00:00, 02-28 00:00, 03-31 00:00"),
        ("0 0 * * mon#2", "01-11 00:00, 02-08 00:00, 03-08 00:00"),
        ("0 0 * * 5L", "01-29 00:00, 02-26 00:00, 03-26 00:00"),
        ("@hourly", "01-01 01:00, 01-01 02:00, 01-01 03:00"),
        ("@Daily", "01-02 00:00, 01-03 00:00, 01-04 00:00"),
        ("@midnight", "01-02 00:00, 01-03 00:00, 01-04 00:00"),
        ("@weekly", "01-03 00:00, 01-10 00:00, 01-17 00:00"),
        ("@monthly", "02-01 00:00, 03-01 00:00, 04-01 00:00"),
        ("@yearly", "01-01 00:00, 01-01 00:00, 01-01 00:00"),
        ("@annually", "01-01 00:00, 01-01 00:00, 01-01 00:00"),
    ],
)
def test_fields_mean_what_they_do_in_a_crontab(expression, expected):
    assert next_times(expression) == expected


def test_either_day_field_is_enough_unless_one_begins_with_a_star():
    assert next_times("0 0 5 * mon") == "01-04 00:00, 01-05 00:00, 01-11 00:00"
    assert next_times("0 0 */2 * mon") == "01-11 00:00, 01-25 00:00, 02-01 00:00"
    assert next_times("0 0 30 2 mon") == "02-01 00:00, 02-08 00:00, 02-15 00:00"


def test_whitespace_is_normalised():
    assert parse_cron(" 0\t2  * * *\n") == "0 2 * * *"


@pytest.mark.parametrize(
    ("expression", "said"),
    [
        ("", "five fields, not 0"),
        ("0 0 2 * * *", "none for seconds"),
        ("60 * * * *", "minute field.*0 to 59"),
        ("0 24 * * *", "hour field.*0 to 23"),
        ("0 0 0 * *", "day of month field"),
        ("0 0 ? * *", "day of month field"),
        ("0 0 * 13 *", "month field.*jan to dec"),
        ("0 0 * * 8", "weekday field"),
        ("0 0 * * monday", "sun to sat"),
        ("0 0 * * 1#2/2", "weekday field"),
        ("0 0 * * sat-sun", "backwards. Sunday is also 7"),
        ("0 22-2 * * *", "backwards. Split it"),
        ("*/0 * * * *", "step of zero"),
        ("1,,2 * * * *", "stray comma"),
        ("0 0 30 2 *", "never fires"),
        ("0 0 31 4,6 *", "never fires"),
        ("@reboot", "--streaming"),
        ("@dayly", 'Did you mean "@daily"'),
    ],
)
def test_a_refusal_names_the_cause(expression, said):
    with pytest.raises(RefusedError, match=said):
        parse_cron(expression)


@pytest.mark.parametrize("typed", ["America/New_York", "america/new_york", " America/New York"])
def test_a_zone_is_found_however_it_is_typed(typed):
    assert parse_zone(typed) == "America/New_York"


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("Asia/Seol", "Did you mean .Asia/Seoul"),
        ("seoul", "Did you mean .Asia/Seoul"),
        ("GMT+9", "IANA name"),
        ("America/Argentina", "no time zone"),
        ("localtime", "no time zone"),
        ("", "IANA name"),
    ],
)
def test_an_unknown_zone_gets_a_suggestion(typed, said):
    with pytest.raises(RefusedError, match=said):
        parse_zone(typed)


def test_a_schedule_is_said_in_words():
    assert in_words("@daily") == "At 00:00 every day"
    assert in_words("30 2 * * mon-fri") == "At 02:30 on Monday through Friday"


def test_the_last_time_excludes_the_start_and_includes_the_end():
    assert last_time("@daily", "UTC", FRIDAY - 1, FRIDAY) == FRIDAY
    assert last_time("@daily", "UTC", FRIDAY, FRIDAY + 86_399.9) is None


def test_the_last_of_thirty_million_times_is_found_without_visiting_them():
    assert last_time("* * * * *", "America/New_York", 0, FRIDAY + 59) == FRIDAY
