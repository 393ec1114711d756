import subprocess
import sys
import threading

import pytest
from fsspec.registry import known_implementations

from scheduler.core.dataset_settings import DatasetSettings
from scheduler.core.definitions import Connection
from scheduler.core.names import parse
from scheduler.datasets import connections, guard, sensors
from scheduler.datasets.readings import SensorError
from scheduler.datasets.remote.stores import PACKAGES
from tests.datasets.polling import Poller
from tests.servers import NOWHERE

CONNECTIONS = {
    "pg": Connection(url=f"postgresql://{NOWHERE}/dw"),
    "lite": Connection(url="sqlite:///a.db"),
    "hive": Connection(url=f"hive://{NOWHERE}"),
    "named": Connection(),
}


def chosen(text, **settings):
    arguments = (parse(text, "/w"), DatasetSettings(**settings), CONNECTIONS)
    return sensors.sensor_for(*arguments, "/w"), sensors.advice_for(*arguments)


@pytest.mark.parametrize(
    ("text", "settings", "interval_s"),
    [
        ("s3://b/raw/*/", {}, 60),
        ("db://pg/public.t", {}, 60),
        ("db://lite/t/day=*", {}, 1),
        ("db://hive/t/day=*", {"probe_sql": "SELECT 1"}, 60),
        ("db://unknown/t", {"probe": "true"}, 60),
        ("kafka://orders", {"probe": "true"}, 60),
    ],
)
def test_what_can_be_polled_needs_no_advice(text, settings, interval_s):
    sensor, advice = chosen(text, **settings)
    assert (sensor.interval_s, advice) == (interval_s, None)


@pytest.mark.parametrize(
    ("text", "remedy"),
    [
        ("kafka://orders", "sched notify"),
        ("memory://a", "--probe"),
        ("github://a/b", "--probe"),
        ("db://hive/t", "--probe-sql"),
        ("db://pg/t/day=*", "--probe-sql"),
        ("db://lite/t_*", "--probe-sql"),
        ("db://named/t", "has no URL"),
        ("db://hiv/t", 'Did you mean "hive"?'),
        ("db://other/t", "sched connection add other URL"),
    ],
)
def test_what_cannot_be_polled_gets_advice(text, remedy):
    sensor, advice = chosen(text)
    assert sensor is None
    assert remedy in advice


@pytest.mark.parametrize(("text", "extra"), [("s3://b/k", "s3"), ("db://pg/t", "postgres")])
def test_a_missing_extra_is_named_on_registering_and_on_polling(monkeypatch, text, extra):
    for module in (sensors, connections):
        monkeypatch.setattr(module, "find_spec", lambda _: None)
    sensor, advice = chosen(text)
    assert advice.endswith(f"pip install 'sched-workflows[{extra}]'")
    with pytest.raises(SensorError, match=rf"sched-workflows\[{extra}\]"):
        sensor.read()


def test_a_url_in_a_variable_that_is_unset_or_wrong_is_an_error(monkeypatch):
    assert "${DW_URL}" in Poller("db://c/t", "${DW_URL}").error()
    monkeypatch.setenv("DW_URL", "u:hunter2@h")
    assert "hunter2" not in Poller("db://c/t", "${DW_URL}").error()
    assert "hunter2" not in Poller("db://c/t", "${DW_URL}", probe_sql="SELECT 1").error()


def test_every_remote_scheme_is_one_that_fsspec_knows():
    assert set(PACKAGES) <= {*known_implementations, "abfss"}


def test_reads_that_hang_are_given_up_and_do_not_pile_up(monkeypatch):
    monkeypatch.setattr(guard, "_patience_s", lambda: 0.01)
    answer = threading.Event()
    sensor = guard.Guarded(answer.wait)
    for expected in ["no answer"] * 3 + ["still waiting"]:
        with pytest.raises(SensorError, match=expected):
            sensor.read()
    answer.set()


def test_importing_the_sensors_loads_no_driver():
    code = "import sys, scheduler.datasets.sensors; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"sqlalchemy", "fsspec", "duckdb", "psycopg", "pymysql", "aiohttp"} & set(loaded)
