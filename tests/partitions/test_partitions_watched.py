"""Partitions that come, change and go while a scheduler is up."""

import shutil

from tests.partitions.stories import (
    days,
    deliver,
    job,
    labels,
    noted,
    settled,
    states,
    until_why,
)
from tests.project import gate


def test_new_and_late_days_flow_through_windows_across_a_restart(project):
    project.define(
        {
            "day": job("raw/{date:%Y/%m/%d}/", "day/{date}"),
            "two": job("day/{date-1..date}", "two/{date}"),
        }
    )
    up = project.up()
    deliver(project, days(1, 3), "raw/{}/a.csv")  # not in the declared format
    for day in ("01", "02", "03"):
        project.write(f"raw/2026/02/{day}/a.csv", f"{day}\n")
    project.until_reads("two/2026-02-02", "01\n02\n")
    assert settled(project, "two[2026-02-03]") == [
        *labels("day", days(1, 3)),
        *labels("two", days(2, 3)),
    ]
    up.kill()
    up.wait()
    project.write("raw/2026/02/01/b.csv", "late\n")
    project.up()
    assert settled(project, "two[2026-02-02]") == ["day[2026-02-01]", "two[2026-02-02]"]

    project.write("raw/2026/02/03/b.csv", "late\n")
    assert settled(project, "two[2026-02-03]") == ["day[2026-02-03]", "two[2026-02-03]"]


def test_a_drop_folder_loads_each_file_once_and_a_bad_one_holds_up_no_other(project):
    load = 'grep -v bad "$SCHED_INPUT" >> table.csv; mv "$SCHED_INPUT" done/'
    loader = job("inbox/{file}.csv", first=load, each=True) | {"outputs": ["table.csv"]}
    project.write("done/.keep", "")
    project.define({"load": loader})
    project.up()
    project.write("inbox/a.csv", "a\n")
    assert settled(project, "load[file=a]") == ["load[file=a]"]
    project.write("inbox/b.csv", "bad\n")
    assert settled(project, "load[file=b]") == ["load[file=b]"]
    project.write("inbox/c.csv", "c\n")
    assert settled(project, "load[file=c]") == ["load[file=c]"]
    assert list(states(project).values()) == ["ok", "failed", "ok"]

    (project.root / "done/a.csv").rename(project.root / "inbox/a.csv")
    assert settled(project, "load[file=a]") == ["load[file=a]"]
    project.write("inbox/b.csv", "b\n")
    assert settled(project, "load[file=b]") == ["load[file=b]"]
    assert project.read("table.csv").split() == ["a", "c", "a", "b"]


def test_deleting_big_partition_folders_starts_nothing(project):
    for day in days(1, 2):
        deliver(project, range(1000), f"raw/{day}/{{}}.csv")
    project.define(
        {
            "day": job("raw/{date}/", "day/{date}"),
            "month": job("day/{date}", "month/{month}", allow_partial=True),
        }
    )
    project.sched("run")
    project.write(".ran", "")
    project.up()
    shutil.rmtree(project.root / "raw/2026-02-01")
    (project.root / "day/2026-02-01").unlink()
    project.write("raw/2026-03-01/a.csv", "a\n")
    assert settled(project, "month[2026-03]") == ["day[2026-03-01]", "month[2026-03]"]
    assert len(project.read("month/2026-02").split()) == 2000


def test_a_slow_upload_holds_up_only_its_own_partition(project):
    project.define({"day": job("raw/{date}.csv", "day/{date}")})
    project.write("raw/.keep", "")
    project.up()
    with (project.root / "raw/2026-02-01.csv").open("w") as upload:
        print("first half", file=upload, flush=True)
        deliver(project, days(2, 2))
        assert settled(project, "day[2026-02-02]") == ["day[2026-02-02]"]
        until_why(project, "open for writing", "day")
        print("second half", file=upload)
    project.until_reads("day/2026-02-01", "first half\nsecond half\n")
    assert noted(project) == ["day[2026-02-01]"]


def test_each_partition_waits_for_its_own_done_file(project):
    project.define(
        {"day": job("raw/{date}/", "day/{date}"), "one": job("one/{date}/a.csv", "copy/{date}")},
        datasets={name: {"done_file": "_SUCCESS"} for name in ("raw/{date}/", "one/{date}/a.csv")},
    )
    project.up()
    deliver(project, days(1, 2), "raw/{}/a.csv")
    deliver(project, days(1, 1), "one/{}/a.csv")
    project.write("raw/2026-02-02/_SUCCESS", "")
    assert settled(project, "day[2026-02-02]") == ["day[2026-02-02]"]
    until_why(project, "_SUCCESS is not there yet", "day")
    project.write("raw/2026-02-01/b.csv", "b\n")
    project.write("raw/2026-02-01/_SUCCESS", "")
    project.write("one/2026-02-01/_SUCCESS", "")
    project.until_reads("day/2026-02-01", "2026-02-01\nb\n")
    assert settled(project, "one[2026-02-01]") == ["day[2026-02-01]", "one[2026-02-01]"]


def test_notify_takes_one_partition_before_it_has_settled(project):
    project.define(
        {"day": job("raw/{date}.csv", "day/{date}")}, datasets={"raw/{date}.csv": {"settle": "1h"}}
    )
    project.up()
    deliver(project, days(1, 3))
    until_why(project, "sched notify raw/2026-02-01.csv", "day")
    project.sched("notify", "raw/2026-02-01.csv")
    project.sched("notify", "raw/{date}.csv", "--partition", "2026-02-03")
    assert settled(project, "day[2026-02-03]") == ["day[2026-02-01]", "day[2026-02-03]"]


def test_one_partition_can_be_paused_cancelled_and_accepted(project):
    stall = f'if grep -q stall "$SCHED_INPUT"; then echo half > "$SCHED_OUTPUT"; {gate("a")}; fi'
    project.define(
        {
            "day": job("raw/{date}.csv", "day/{date}", first=stall),
            "next": job("day/{date}", "next/{date}"),
        }
    )
    paused = project.sched("pause", "day", "--partition", "2026-02-01")
    assert "day[2026-02-01]" in paused.stdout
    project.up()
    deliver(project, days(1, 2))
    project.write("raw/2026-02-03.csv", "stall\n")
    project.reach("a")
    project.sched("cancel", "day", "--partition", "2026-02-03")
    assert "day[2026-02-01]" not in settled(project, "next[2026-02-02]")
    assert list(states(project, "day").values()) == ["paused", "ok", "failed"]
    refusal = project.sched("rerun", "day", "--partition", "2026-02-01", code=2).stderr
    assert "sched resume day --partition 2026-02-01" in refusal

    project.sched("accept", "day", "--partition", "2026-02-03")
    project.sched("resume", "day", "--partition", "2026-02-01")
    project.until_reads("next/2026-02-03", "half\n")
    project.until_reads("next/2026-02-01", "2026-02-01\n")


def test_a_job_added_later_takes_the_partitions_that_others_have_seen(project):
    deliver(project, days(1, 3))
    first = {"day": job("raw/{date}.csv", "day/{date}")}
    project.define(first)
    project.up()
    project.until(lambda: len(noted(project)) == 3)
    settled(project, "day[2026-02-03]")
    project.define(first | {"next": job("day/{date}", "next/{date}", since="2026-02-03")})
    assert settled(project, "next[2026-02-03]") == ["next[2026-02-03]"]
    project.sched("set", "next", "--since", "2026-02-02")
    assert settled(project, "next[2026-02-02]") == ["next[2026-02-02]"]
