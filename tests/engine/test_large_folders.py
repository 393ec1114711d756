"""A folder's files are read from the store only by whoever is going to look at the disk."""

from scheduler.operations.snapshot import present
from scheduler.operations.workspace import Workspace
from tests.engine.stage import reader, until_seen


def test_status_beside_a_scheduler_follows_a_folder_without_loading_its_files(project):
    project.write("drop/a", "a")
    project.define({"load": reader("drop/")})
    project.up()
    workspace = Workspace(project.root, project.root)

    def folder():
        with present(workspace) as taken:
            dataset = taken.board.wiring.datasets["drop/"]
            return dataset.number, len(dataset.memory.members)

    until_seen(project, "a")
    assert folder() == (1, 0)
    project.write("drop/b", "b")
    until_seen(project, "ab")
    assert folder() == (2, 0)
    project.sched("down")
    assert folder() == (2, 2)
