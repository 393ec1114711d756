"""`--fresh-within`: which datasets are late, and the events that say so."""

import os
import sqlite3
import time
from contextlib import closing

from scheduler.core import versions
from scheduler.core.freshness import Expectation
from scheduler.core.records import DatasetMemory, Member, Sighting, Version
from scheduler.core.versions import Maker

DAY_S = 86400


def write_aged(project, path, text, age_s):
    project.write(path, text)
    os.utime(project.root / path, (time.time() - age_s,) * 2)


def late(project):
    return [each["name"] for each in project.json("datasets", "--state", "late")]


def told(project):
    events = project.json("events", "--limit", "0")
    kinds = ("dataset.late", "dataset.fresh")
    return [(each["kind"], each["dataset"]) for each in events if each["kind"] in kinds]


def test_a_change_counts_from_its_file_unless_that_is_older_than_the_last_change():
    memory, expected = DatasetMemory(), Expectation(within_s=10, since=500)

    def limit_after(digest, modified_at, seen_at):
        member = Member(digest, 1, f"1:{modified_at * 10**9}:0:0", trusted=True)
        versions.absorb(memory, Sighting({"": member}), Maker(seen_at, "outside"), seen_at)
        return expected.fresh_until(memory.version)

    assert expected.fresh_until(None) == 510
    assert expected.fresh_until(Version(1, "", None, 900, None, "", is_presumed=True)) == 510
    assert limit_after("a", modified_at=100, seen_at=1000) == 110
    assert limit_after("a", modified_at=1500, seen_at=2000) == 110  # only touched
    assert limit_after("b", modified_at=50, seen_at=3000) == 3010  # copied with its old time
    assert limit_after("c", modified_at=9000, seen_at=4000) == 4010  # from a clock that is ahead


def test_lateness_shows_with_no_scheduler_up(project):
    write_aged(project, "old.csv", "a", 3 * DAY_S)
    write_aged(project, "days/2027-01-01.csv", "a", 0)
    write_aged(project, "days/2027-01-02.csv", "a", 3 * DAY_S)
    names = ("old.csv", "days/{date}.csv", "awaited.csv")
    datasets = {name: {"fresh_within": "1d"} for name in names}
    project.define({}, datasets=datasets | {"never.csv": {"fresh_within": "1ms"}})
    assert late(project) == ["never.csv", "old.csv"]
    assert "old.csv" in project.sched("status").stdout
    assert "late since" in project.sched("show", "old.csv").stdout
    unseen = project.sched("dataset", "set", "kafka://orders", "--fresh-within", "1h")
    assert "cannot be seen" in unseen.stdout


def test_each_spell_is_told_once_across_restarts_and_none_is_made_up(project):
    write_aged(project, "stays.csv", "a", 3 * DAY_S)
    write_aged(project, "recovers.csv", "a", 3 * DAY_S)
    with closing(sqlite3.connect(project.root / "shop.db")) as database:
        database.execute("CREATE TABLE orders (id)")
    names = ("stays.csv", "recovers.csv", "db://shop/orders")
    project.define(
        {},
        datasets={name: {"fresh_within": "1d"} for name in names},
        connections={"shop": {"url": "sqlite:///shop.db"}},
    )
    project.up()
    project.until(lambda: told(project))
    first = [("dataset.late", "recovers.csv"), ("dataset.late", "stays.csv")]
    assert sorted(told(project)) == first
    assert project.json("show", "db://shop/orders")["version"] == 1
    project.sched("down")

    project.write("recovers.csv", "b")
    write_aged(project, "settles.csv", "a", 3 * DAY_S)
    project.sched("register", "reader", "-i", "settles.csv", "--", "true")
    project.sched("run")
    project.sched("dataset", "set", "settles.csv", "--fresh-within", "1d", "--settle", "1h")
    project.write("settles.csv", "new, but not a version for an hour")
    project.up()
    project.until(lambda: told(project)[2:])
    assert told(project)[2:] == [("dataset.fresh", "recovers.csv")]
    project.sched("dataset", "set", "stays.csv", "--unset", "fresh_within")
    project.until(lambda: told(project)[3:])
    assert told(project)[3:] == [("dataset.fresh", "stays.csv")]
