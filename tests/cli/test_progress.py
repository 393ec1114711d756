"""When a command that follows a request says what that is waiting for."""

from unittest.mock import Mock

from scheduler.cli import progress
from scheduler.operations.steering.progress import Extent


def test_a_request_that_is_slow_to_be_taken_up_is_not_explained_meanwhile(monkeypatch, capsys):
    clock, holdup = Mock(return_value=1.0), Mock(return_value="It waits.")
    extent = Mock(return_value=Extent("run", "sched run", False, False, (), 0))
    monkeypatch.setattr(progress, "time", Mock(monotonic=clock))
    shown = progress.Progress(extent, holdup, quiet=False)

    clock.return_value = 60.0
    shown.update([])
    extent.return_value = Extent("run", "sched run", False, False, (1,), 1)
    shown.update([])
    holdup.assert_not_called()

    clock.return_value = 70.0
    shown.update([])
    assert capsys.readouterr().out == "It waits.\n"
