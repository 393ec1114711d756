"""Sensors as the tests use them."""

import socket
import time
from contextlib import contextmanager

import pytest

from scheduler.core.dataset_settings import DatasetSettings
from scheduler.core.definitions import Connection
from scheduler.core.names import parse
from scheduler.datasets.readings import SensorError
from scheduler.datasets.sensors import sensor_for


class Poller:
    """The sensor of one dataset. A `db://c/…` name lies in the database at `url`."""

    def __init__(self, text, url=None, *, root="/", default_schema=None, **settings):
        connections = {"c": Connection(url=url, default_schema=default_schema)}
        name = parse(text, str(root))
        self.sensor = sensor_for(name, DatasetSettings(**settings), connections, str(root))
        self.last = None

    def read(self):
        self.last = self.sensor.read()
        return self.last

    def changed(self):
        """The members that differ from the last reading."""
        before, after = self.last, self.read()
        return {member for member in {*before, *after} if before.get(member) != after.get(member)}

    def error(self):
        with pytest.raises(SensorError) as raised:
            self.read()
        assert raised.value.__cause__ is raised.value.__context__ is None
        assert "\n" not in str(raised.value)
        return str(raised.value)


def eventually(condition, timeout_s=30, every_s=0.02):
    deadline = time.monotonic() + timeout_s
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(every_s)


@contextmanager
def silent_port():
    """A port that takes connections and never answers."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        yield listener.getsockname()[1]
