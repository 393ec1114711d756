"""The walk-through in the flights example's README, on the real data."""

import hashlib
import shutil
import subprocess
from collections import Counter
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow

EXAMPLE = Path(__file__).parents[2] / "examples" / "flights"
LEFT_BY_A_RUN = shutil.ignore_patterns(".sched", "raw", "build", "report.md")
BELOW_CLASSIFY = ["delays_by_carrier", "delays_by_weather", "report", "windiest_days"]
BELOW_WEATHER = ["clean_weather", "classify_days", *BELOW_CLASSIFY]
FLIGHTS_ONLY = ["clean_flights", "load_flights", "worst_destinations"]
ALL_OK = dict.fromkeys(BELOW_WEATHER + FLIGHTS_ONLY, "ok")
FALSE_STORM = "| 2013-02-12 | EWR | 56.4 |"


@pytest.fixture(scope="module")
def fetched(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fetched") / "flights"
    shutil.copytree(EXAMPLE, folder, ignore=LEFT_BY_A_RUN)
    subprocess.run([folder / "fetch.sh"], check=True)
    return folder


@pytest.fixture
def flights(project, fetched):
    """The example, fully built, with the scheduler watching."""
    install(project, fetched)
    project.up()
    project.until(lambda: project.states() == ALL_OK, timeout_s=120)
    return project


def install(project, fetched):
    shutil.copytree(fetched, project.root, dirs_exist_ok=True)
    project.sched("init")
    project.sched("apply", "jobs.yaml")


def correct_weather(project):
    weather = project.root / "raw/weather.csv"
    weather.write_text(weather.read_text().replace(",1048.36058,", ",NA,"))


def report(project):
    return (project.root / "report.md").read_text()


def outputs(project):
    names = [name for job in project.json("jobs") for name in job["outputs"]]
    return {name: hashlib.sha256((project.root / name).read_bytes()).hexdigest() for name in names}


def test_correcting_the_weather_reruns_each_of_its_descendants_once(flights):
    assert FALSE_STORM in report(flights)
    before = len(flights.ran())

    correct_weather(flights)
    flights.until(lambda: FALSE_STORM not in report(flights))
    flights.until(lambda: flights.states() == ALL_OK)

    assert sorted(flights.ran()[before:]) == sorted(BELOW_WEATHER)


def test_a_broken_script_blocks_its_chain_until_one_rerun(flights, fetched, make_project):
    script = flights.root / "etl/classify_days.py"
    working = script.read_text()
    script.write_text(working + 'raise SystemExit("broken on purpose")\n')
    correct_weather(flights)

    held = ALL_OK | {"classify_days": "failed"} | dict.fromkeys(BELOW_CLASSIFY, "blocked")
    flights.until(lambda: flights.states() == held)
    assert FALSE_STORM in report(flights)
    before = len(flights.ran())

    script.write_text(working)
    flights.sched("rerun", "classify_days")

    assert flights.states() == ALL_OK
    assert sorted(flights.ran()[before:]) == ["classify_days", *BELOW_CLASSIFY]

    from_scratch = make_project("from_scratch")
    install(from_scratch, fetched)
    correct_weather(from_scratch)
    from_scratch.sched("run")
    assert outputs(flights) == outputs(from_scratch)


def test_a_late_day_reruns_only_what_reads_it_and_retention_shrinks_no_rollup(project, fetched):
    shutil.copytree(fetched, project.root, dirs_exist_ok=True)
    project.sched("init")
    project.sched("apply", "daily.yaml")
    project.sched("run")
    assert Counter(project.ran()) == {"day": 365, "last_7_days": 359, "month": 12}
    months = sorted((project.root / "build/months").iterdir())
    published = [month.read_text() for month in months]
    assert sum(int(text.split()[1].split(",")[1]) for text in published) == 336_776
    project.up()

    windows = [f"2013-03-{day}" for day in range(28, 32)] + [f"2013-04-0{day}" for day in (1, 2, 3)]
    assert runs_after_correcting(project, "2013-03-28", until="build/months/2013-03.csv") == [
        ("day", "2013-03-28"),
        *(("last_7_days", date) for date in windows),
        ("month", "2013-03"),
    ]

    published = [month.read_text() for month in months]
    for old in project.root.glob("*/days/2013-01-[01]*.csv"):
        old.unlink()
    assert runs_after_correcting(project, "2013-01-31", until="build/days/2013-01-31.csv") == [
        ("day", "2013-01-31"),
        ("last_7_days", "2013-01-31"),
        *(("last_7_days", f"2013-02-0{day}") for day in range(1, 7)),
    ]
    assert [month.read_text() for month in months] == published
    assert "expired" in project.sched("why", "month").stdout


def runs_after_correcting(project, date, until):
    """Drop a day's last flight. Returns what ran, once the file `until` has changed."""
    before, old, path = len(project.ran()), project.read(until), f"raw/days/{date}.csv"
    project.write(path, "".join(project.read(path).splitlines(keepends=True)[:-1]))
    project.until(lambda: project.read(until) != old)
    project.until(lambda: not project.json("status", "--state", "running", "--state", "queued"))
    runs = project.json("runs", "--limit", "0")[:-before]
    return sorted((run["job"], run["partition"]) for run in runs)
