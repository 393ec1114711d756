"""Which folders are watched."""

import os

from scheduler.core.names import parse
from scheduler.datasets.watch_plan import plan


def watched(root, *texts):
    """By relative path, whether each watch is recursive."""
    root = str(root.resolve())
    watches = plan([parse(text, root) for text in texts], root).watches
    return {os.path.relpath(path, root): recursive for path, recursive in watches}


def test_a_missing_folder_is_awaited_in_the_nearest_that_exists(tmp_path):
    (tmp_path / "a").mkdir()
    assert watched(tmp_path, "a/b/c/*.csv") == {".": False, "a": False}


def test_the_workspace_is_watched_without_its_state_and_environments(tmp_path):
    for folder in (".sched", ".git", "venv", "raw"):
        (tmp_path / folder).mkdir()
    (tmp_path / "venv/pyvenv.cfg").touch()
    watches = watched(tmp_path, "./")
    assert watches.keys() - {".."} == {".", "raw"}
    assert (watches["."], watches["raw"]) == (False, True)


def test_many_sibling_folders_share_one_watch(tmp_path):
    for number in range(100):
        (tmp_path / f"data/{number}").mkdir(parents=True)
    assert watched(tmp_path, *(f"data/{n}/x" for n in range(100))) == {".": False, "data": True}
