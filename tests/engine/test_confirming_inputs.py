"""The last check before a task starts."""

import sys
import time
from contextlib import closing

import pytest

from scheduler.core.board import Board
from scheduler.core.definitions import Definition, Definitions, Job
from scheduler.core.queue import PATIENCE_S
from scheduler.core.records import Memory
from scheduler.datasets.writing import Writes
from scheduler.engine.background import Background
from scheduler.engine.loading import graph_of
from scheduler.engine.observing.file_observer import FileObserver


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere, closing cannot be seen")
def test_a_task_that_has_waited_long_does_not_start_on_an_upload_that_has_just_begun(tmp_path):
    root, now = str(tmp_path.resolve()), time.time()
    definitions = Definitions({"load": Definition(1, 1, "load", Job(command=":", inputs=("raw",)))})
    graph = graph_of(definitions, root)
    board = Board(definitions, graph, Memory(), recall=None, root=root, slots=1, autonomous=True)
    raw = board.wiring.datasets["raw"]
    (tmp_path / "raw").write_text("whole")
    with closing(Background()) as background, open(tmp_path / "raw", "ab", buffering=0) as upload:
        as_it_stands = FileObserver(board, background, None)
        as_it_stands.refresh([raw])
        as_it_stands.tick(time.time())
        task = board.next_to_start(now - 2 * PATIENCE_S)

        observer = FileObserver(board, background, Writes(watching=True))
        upload.write(b"half")
        observer.stir(raw, "", now, changing=True)

        assert not observer.confirm_inputs(task)
        assert board.next_to_start(now) is None
