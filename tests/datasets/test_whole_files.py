"""Telling a whole file from one that is being written. The time is passed in."""

import os
import sys
from contextlib import closing

import pytest

from scheduler.core.names import parse
from scheduler.datasets import writing
from scheduler.datasets.watcher import Hint, Watcher
from scheduler.datasets.writing import AFTER_CLOSE_S, STILL_FOR_S, Writes
from tests.datasets.polling import eventually

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="elsewhere, closing cannot be seen")


@pytest.fixture
def path(tmp_path):
    (tmp_path / "upload").write_text("x")
    return str(tmp_path / "upload")


@pytest.fixture
def foreign(path, monkeypatch):
    """A file of another user, about whose writers the kernel says nothing."""
    monkeypatch.setattr(writing, "_is_open_for_writing", lambda _: None)
    return path


def wait(writes, path, after_s, settle_s=None):
    status = os.stat(path)
    return writes.wait_for(path, status, settle_s, status.st_ctime + after_s)


@on_linux
def test_a_file_waits_for_its_last_writer_and_then_for_a_moment(path):
    writes = Writes(watching=True)
    with open(path, "a"):
        writes.note(path, closed=True)
        assert wait(writes, path, 3600).reason == "is open for writing"
    with open(path):
        assert wait(writes, path, 0).reason is None
        assert wait(writes, path, 2 * AFTER_CLOSE_S) is None


@on_linux
def test_another_users_file_is_judged_by_its_events(foreign):
    writes = Writes(watching=True)
    assert wait(writes, foreign, 1).reason == "may still be being written"
    writes.note(foreign, closed=False)
    assert wait(writes, foreign, 60).reason == "is open for writing"
    writes.note(foreign, closed=True)
    assert wait(writes, foreign, 1) is None


@on_linux
def test_one_close_serves_every_dataset_that_holds_the_file(foreign):
    writes = Writes(watching=True)
    writes.note(foreign, closed=True)
    assert wait(writes, foreign, 1) is None
    writes.forget(foreign, gone=False)
    assert wait(writes, foreign, 1) is None


def test_without_events_a_file_has_to_hold_still(path):
    writes = Writes(watching=False)
    assert wait(writes, path, 0).reason == "may still be being written"
    assert wait(writes, path, STILL_FOR_S + 0.1) is None


def test_settling_replaces_the_wait_for_a_close(path):
    writes = Writes(watching=True)
    with open(path, "a"):
        assert wait(writes, path, 0, settle_s=30).reason == "has to rest for 30s"
        assert wait(writes, path, 31, settle_s=30) is None


@on_linux
def test_a_file_that_is_renamed_in_from_an_unwatched_folder_is_finished(tmp_path):
    def hears(name, hint):
        eventually(lambda: watcher.take().hints.get(str(root / name)) is hint)

    root = tmp_path / "workspace"
    (root / "inbox").mkdir(parents=True)
    (tmp_path / "staged").write_text("x")
    watcher = Watcher(str(root), lambda: None)
    watcher.start([parse("inbox/", str(root))])
    with closing(watcher):
        (tmp_path / "staged").rename(root / "inbox/a")
        hears("inbox/a", Hint.FINISHED)
        (root / "inbox/a").rename(tmp_path / "done")
        hears("inbox/a", Hint.TOUCHED)
