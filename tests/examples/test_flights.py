"""The walk-through in the flights example's README, on the real data."""

import hashlib
import shutil
import subprocess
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
