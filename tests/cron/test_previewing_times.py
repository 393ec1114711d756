"""`sched cron`, and the zone that it assumes."""

import pytest
import tzlocal

from scheduler.operations.definitions.zones import local_zone


def test_times_are_strictly_after_a_start_that_is_read_in_the_zone(project):
    times = project.json(
        "cron", "0 2 * * *", "--timezone", "asia/seoul", "--from", "2027-01-02 02:00", "--count", 2
    )
    assert times == ["2027-01-03T02:00:00+09:00", "2027-01-04T02:00:00+09:00"]
    assert not (project.root / ".sched").exists()


def test_the_schedule_is_said_in_words_in_the_zone_of_the_machine(project):
    done = project.sched("cron", "@daily", "--from", "2027-01-01T20:00Z", env={"TZ": "Asia/Seoul"})
    assert done.stdout.splitlines()[:2] == [
        "At 00:00 every day (Asia/Seoul)",
        "  Sun 2027-01-03 00:00 +0900",
    ]


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (["0", "2", "a.csv"], "Put it in quotes"),
        (["@daily", "--from", "soon"], '--from: "soon" is not a time'),
        (["@daily", "--from", "0001-01-01"], "out of range"),
        (["@daily", "--timezone", "Seoul"], "Asia/Seoul"),
    ],
)
def test_a_wrong_request_is_explained(project, words, said):
    assert said in project.sched("cron", *words, code=2).stderr


def test_the_local_zone_follows_tz(monkeypatch):
    for name in ("Asia/Seoul", "Europe/Paris"):
        monkeypatch.setenv("TZ", f":{name}")
        assert local_zone() == name


def test_a_machine_whose_zone_has_no_name_is_on_utc(monkeypatch):
    monkeypatch.delenv("TZ", raising=False)
    monkeypatch.setattr(tzlocal, "get_localzone_name", lambda: None)
    assert local_zone() == "UTC"
