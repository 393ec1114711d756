"""From the files on disk to tasks, and what each task's command is given."""

import os

from tests.partitions.stories import days, deliver, job, labels, run, states, tasks


def test_time_keys_are_read_and_written_in_any_format(project):
    project.write("hive/year=2026/month=02/day=03/part-0.csv", "a\n")
    project.write("hive/year=2026/month=02/day=30/part-0.csv", "no such day\n")
    project.write("logs/2026/02/03/07.log", "b\n")
    project.write("weeks/2026-W53.csv", "c\n")
    project.define(
        {
            "hive": job("hive/year={date:%Y}/month={date:%m}/day={date:%d}/", "a/{date:%Y%m%d}"),
            "hourly": job("logs/{date:%Y/%m/%d}/{hour}.log", "b/{hour}.log"),
            "weekly": job("weeks/{week}.csv", "c/{week:%G/%V}.csv"),
        }
    )
    assert run(project) == ["hive[2026-02-03]", "hourly[2026-02-03T07]", "weekly[2026-W53]"]
    made = ["a/20260203", "b/2026-02-03T07.log", "c/2026/53.csv"]
    assert [project.read(path) for path in made] == ["a\n", "b\n", "c\n"]


def test_a_day_on_which_the_clocks_go_forward_is_whole_with_23_hours(project):
    deliver(project, [f"2026-03-08T{hour:02}" for hour in range(24) if hour != 2])
    project.define(
        {
            "local": job("raw/{hour}.csv", "local/{date}", timezone="America/New_York"),
            "utc": job("raw/{hour}.csv", "utc/{date}", timezone="UTC"),
        }
    )
    assert run(project) == ["local[2026-03-08]"]
    assert "raw/2026-03-08T02.csv" in tasks(project)["utc[2026-03-08]"]["reason"]


def test_odd_file_names_stay_text(project):
    names = ["a b", "$(touch hacked)", "it's", "*", "{date}", "50%41", "a,b=c", "-n", "날", "x\ny"]
    names.append(os.fsdecode(b"caf\xe9"))
    for name in names:
        project.write(f"in/{name}.csv", "x")
    command = (
        'cp -- "$SCHED_INPUT" "$SCHED_OUTPUT"; test "in/$SCHED_KEY_FILE.csv" -ef "$SCHED_INPUT"'
    )
    copy = {"command": command, "inputs": ["in/{file}.csv"], "outputs": ["out/{file}.csv"]}
    project.define({"copy": copy})
    project.sched("run")
    assert sorted(os.listdir(project.root / "out")) == sorted(f"{name}.csv" for name in names)
    assert not (project.root / "hacked").exists()

    shown = [row["partition"] for row in tasks(project).values()]
    flags = [f"--partition={partition}" for partition in shown]
    assert len(project.json("rerun", "copy", *flags)["runs"]) == len(names)
    assert project.json("run")["runs"] == []


def test_inputs_join_on_equal_keys(project):
    deliver(project, ["eu/2026-02-01", "us/2026-02-01", "eu/2026-02-02"], "sales/{}.csv")
    deliver(project, ["2026-02-01"], "rates/{}.csv")
    deliver(project, ["eu", "us"], "tax/{}.csv")
    reads = "sales/{region}/{date}.csv rates/{date}.csv tax/{region}.csv"
    project.define(
        {"net": job(reads, "net/{date}/{region}"), "sum": job("net/{date}/{region}", "sum/{date}")}
    )
    eu, us = labels("net", ["2026-02-01/region=eu", "2026-02-01/region=us"])
    assert run(project) == [eu, us, "sum[2026-02-01]"]
    assert "rates/2026-02-02.csv" in tasks(project)["net[2026-02-02/region=eu]"]["reason"]

    project.write("tax/us.csv", "higher\n")
    assert run(project) == [us, "sum[2026-02-01]"]
    assert list(tasks(project, "--partition", "region=us")) == [us]


def test_the_command_is_told_its_partition_and_its_files(project):
    deliver(project, ["eu/2026-02-01", "eu/2026-02-02"])
    window = job(
        "raw/{region}/{date-1..date}.csv raw/{region}/{date-1}.csv",
        "out/{month}/{date}.{region}",
        first='env -0 > .env; cp "$SCHED_CHANGED_LIST" .changed',
    )
    project.define({"window": window})
    project.sched("run")
    env = dict(pair.split("=", 1) for pair in project.read(".env").split("\0") if pair)
    first, second = (f"{project.root}/raw/eu/{day}.csv" for day in days(1, 2))
    assert env.items() >= {
        ("SCHED_DATE", "2026-02-02"),
        ("SCHED_MONTH", "2026-02"),
        ("SCHED_KEY_REGION", "eu"),
        ("SCHED_INPUT", f"{first}\n{second}"),
        ("SCHED_INPUT_2", first),
        ("SCHED_OUTPUT", f"{project.root}/out/2026-02/2026-02-02.eu"),
    }
    project.write("raw/eu/2026-02-02.csv", "corrected\n")
    project.sched("run")
    assert project.read(".changed") == f"{second}\n"


def test_a_late_day_reruns_itself_its_windows_and_its_month(project):
    deliver(project, days(1, 28))
    project.define(
        {
            "day": job("raw/{date}.csv", "day/{date}"),
            "three": job("day/{date-2..date}", "three/{date}", since="2026-02-20"),
            "month": job("day/{date}", "month/{month}"),
        }
    )
    assert run(project).count("month[2026-02]") == 1
    project.write("raw/2026-02-22.csv", "late\n")
    assert run(project) == ["day[2026-02-22]", "month[2026-02]", *labels("three", days(22, 24))]

    whole = project.read("month/2026-02")
    for day in days(1, 5):
        (project.root / f"raw/{day}.csv").unlink()
        (project.root / f"day/{day}").unlink()
    project.write("raw/2026-02-10.csv", "later\n")
    assert run(project) == ["day[2026-02-10]"]
    assert project.read("month/2026-02") == whole
    assert "expired" in tasks(project)["month[2026-02]"]["reason"]

    deliver(project, days(1, 5))
    assert run(project) == [*labels("day", days(1, 5)), "month[2026-02]"]


def test_allow_partial_runs_with_gaps_but_never_on_less_than_before(project):
    deliver(project, days(1, 2))
    project.define({"month": job("raw/{date}.csv", "month/{month}", allow_partial=True)})
    assert run(project) == ["month[2026-02]"]
    deliver(project, days(9, 9))
    assert run(project) == ["month[2026-02]"]
    (project.root / "raw/2026-02-01.csv").unlink()
    deliver(project, days(10, 10))
    assert run(project) == []
    assert project.read("month/2026-02").split() == [*days(1, 2), "2026-02-09"]


def test_days_that_read_the_day_before_run_in_order_and_pass_a_correction_on(project):
    deliver(project, days(1, 4))
    project.define({"total": job("total/{date-1} raw/{date}.csv", "total/{date}")})
    project.sched("run")
    assert project.read("total/2026-02-04").split() == days(1, 4)
    project.write("raw/2026-02-03.csv", "x\n")
    assert run(project) == labels("total", days(3, 4))
    assert project.read("total/2026-02-04").split() == [*days(1, 2), "x", "2026-02-04"]


def test_a_plain_job_may_write_many_partitions(project):
    project.write("all.csv", "2026-02-01 a\n2026-02-02 b\n")
    split = 'while read -r day text; do echo "$text" > "raw/$day.csv"; done < all.csv'
    project.define(
        {
            "split": {"command": split, "inputs": ["all.csv"], "outputs": ["raw/"]},
            "day": job("raw/{date}.csv", "day/{date}"),
        }
    )
    assert run(project) == labels("day", days(1, 2))
    project.write("all.csv", "2026-02-01 a\n2026-02-02 B\n2026-02-03 c\n")
    assert run(project) == labels("day", days(2, 3))


def test_a_failed_atomic_partition_publishes_nothing_and_holds_only_its_own_readers(project):
    deliver(project, days(1, 2))
    write = 'cp "$SCHED_INPUT" "$SCHED_OUTPUT/part"; test $SCHED_DATE = 2026-02-02 -o -e .fixed'
    day = {"command": write, "inputs": ["raw/{date}.csv"], "outputs": ["day/{date}/"]}
    project.define({"day": day | {"atomic": True}, "next": job("day/{date}/", "next/{date}")})
    assert run(project, code=1) == ["next[2026-02-02]"]
    assert os.listdir(project.root / "day") == ["2026-02-02"]
    assert states(project, "next") == {"next[2026-02-01]": "blocked", "next[2026-02-02]": "ok"}
    project.write(".fixed", "")
    assert run(project, "rerun", "day") == ["next[2026-02-01]"]


def test_changed_code_outdates_only_the_latest_partition(project):
    deliver(project, days(1, 3))
    project.write("step.sh", "true\n")
    project.define({"day": job("raw/{date}.csv", "day/{date}", first="sh step.sh")})
    project.sched("run")
    project.write("step.sh", "true # and more\n")
    assert list(states(project).values()) == ["ok", "ok", "outdated"]
    assert run(project) == ["day[2026-02-03]"]


def test_a_long_backlog_is_taken_only_when_asked_for(project):
    deliver(project, [day for month in range(1, 5) for day in days(1, 26, f"2026-{month:02}")])
    register = ["register", "-i", "raw/{date}.csv"]
    command = ["--", job("")["command"]]
    refusal = project.sched(*register, "new", *command, code=2).stderr
    assert "104 partitions" in refusal
    assert "--since DATE" in refusal
    project.sched(*register, "recent", "--since", "2026-04-25", *command)
    project.sched(*register, "taken", "--baseline", *command)
    assert run(project) == labels("recent", days(25, 26, "2026-04"))
    project.write("raw/2026-01-05.csv", "late\n")
    assert run(project) == ["taken[2026-01-05]"]


def test_an_export_gives_back_the_same_partitioned_jobs(project, make_project):
    project.define(
        {
            "week": job(
                "raw/{{x}}/{date-6..date:%Y/%m/%d}/",
                "week/{date}",
                since="2026-02-01",
                allow_partial=True,
                timezone="Asia/Seoul",
            ),
            "load": job("inbox/{file}.csv", each=True, since="all"),
            "pull": job("", "pull/{hour}", cron="5 * * * *", catchup="latest"),
        },
        datasets={"raw/{{x}}/{date:%Y/%m/%d}/": {"done_file": "_SUCCESS"}},
    )
    exported, copy = project.sched("export").stdout, make_project("copy")
    copy.write("jobs.yaml", exported)
    copy.sched("init")
    copy.sched("apply", "jobs.yaml")
    assert copy.sched("export").stdout == exported
    assert "{date-6..date:%Y/%m/%d}" in exported
