"""Checking a run's outputs, and publishing them atomically."""

import os
import time
from contextlib import suppress
from pathlib import Path

import pytest

from scheduler.core.definitions import Definition, Job
from scheduler.core.records import Run, TaskKey
from scheduler.execution import outputs as module
from scheduler.execution.outputs import OutputError, Outputs


@pytest.fixture
def begin(tmp_path):
    """The outputs of one run. Calling it again gives what a successor would work with."""
    (tmp_path / ".sched/live").mkdir(parents=True)

    def begin(*names, atomic=True):
        definition = Definition(1, 1, "job", Job(command=":", outputs=names, atomic=atomic))
        run = Run(7, TaskKey(1), definition, 1, "", "", {}, {}, 0, time.time() - 1)
        return Outputs(run, str(tmp_path), tmp_path / ".sched")

    return begin


def staged(outputs):
    for folder in outputs.folders():
        os.makedirs(folder, exist_ok=True)
    return [Path(location) for location in outputs.locations()]


def test_only_declared_files_and_folders_have_to_exist(begin):
    begin("none/*.csv", "kafka://orders", atomic=False).publish()
    with pytest.raises(OutputError, match="its output file is missing"):
        begin("file", atomic=False).publish()


def test_nothing_is_published_unless_everything_was_written(begin, tmp_path):
    outputs = begin("a", "b")
    staged(outputs)[0].write_text("a")
    with pytest.raises(OutputError, match=r"b is missing from \$SCHED_OUTPUT_2"):
        outputs.publish()
    outputs.clear_staging()
    assert os.listdir(tmp_path) == [".sched"]


def test_a_folder_that_was_written_in_place_by_mistake_is_not_destroyed(begin, tmp_path):
    outputs = begin("out/")
    staged(outputs)
    (tmp_path / "out").mkdir()
    (tmp_path / "out/part").write_text("precious")
    with pytest.raises(OutputError, match="where an atomic job has to write it"):
        outputs.publish()
    assert (tmp_path / "out/part").exists()


def test_an_output_that_is_a_symlink_stays_one(begin, tmp_path):
    (tmp_path / "link").symlink_to("disk/file")
    outputs = begin("link")
    staged(outputs)[0].write_text("new")
    outputs.publish()
    assert (tmp_path / "link").is_symlink()
    assert (tmp_path / "disk/file").read_text() == "new"


@pytest.mark.parametrize("can_exchange", [True, False], ids=["linux", "portable"])
@pytest.mark.parametrize("steps", range(5))
def test_a_successor_finishes_publishing_from_any_point(
    begin, tmp_path, monkeypatch, steps, can_exchange
):
    (tmp_path / "out").mkdir()
    (tmp_path / "out/stale").write_text("old")
    (tmp_path / "file").write_text("old")
    folder, file = staged(begin("out/", "file"))
    (folder / "part").write_text("new")
    file.write_text("new")
    if not can_exchange:
        monkeypatch.setattr(module, "_exchange", lambda *_: False)
    allowed = [None] * steps

    def until_the_crash(move):
        def counted(*paths):
            allowed.pop()
            return move(*paths)

        return counted

    with monkeypatch.context() as crashing, suppress(IndexError):
        for owner, name in ((os, "rename"), (os, "replace"), (module, "_exchange")):
            crashing.setattr(owner, name, until_the_crash(getattr(owner, name)))
        begin("out/", "file").publish()

    for _ in range(2):
        successor = begin("out/", "file")
        successor.publish()
        successor.clear_staging()
    successor.forget()
    assert os.listdir(tmp_path / "out") == ["part"]
    assert (tmp_path / "file").read_text() == "new"
    assert sorted(os.listdir(tmp_path)) == [".sched", "file", "out"]
    assert os.listdir(tmp_path / ".sched/live") == []
