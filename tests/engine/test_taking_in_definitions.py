"""A large graph takes long to link, and nobody else should have to wait for that."""

import os
import threading

from scheduler.core.records import Leader
from scheduler.engine import loop
from scheduler.operations.steering.following import Leading
from scheduler.operations.workspace import Workspace
from tests.engine.stage import reader, until_seen


def test_commands_write_while_the_scheduler_links_new_definitions(project, monkeypatch):
    linking, may_go_on, graph_of = threading.Event(), threading.Event(), loop.graph_of

    def slow_graph_of(definitions, root):
        if "first" in definitions.jobs:
            linking.set()
            may_go_on.wait()
        return graph_of(definitions, root)

    monkeypatch.setattr(loop, "graph_of", slow_graph_of)
    project.sched("init")
    project.write("raw", "1")
    workspace = Workspace.find(project.root)
    leading = Leading(workspace, workspace.leadership.take(), Leader(os.getpid(), "up", 2))
    try:
        project.until(lambda: leading.engine.ready)
        project.define({"first": reader("raw", ".first")})
        project.until(linking.is_set)
        project.sched("pause", "first")
        project.define({"second": reader("raw", ".second")})
        may_go_on.set()
        until_seen(project, "1", ".second")
        assert project.ran() == ["second"]
    finally:
        may_go_on.set()
        leading.engine.stop()
        leading.join()
