"""What looks at a few rows does no more work among many."""

from contextlib import closing
from functools import partial

import pytest

from benchmarks.history import generate
from benchmarks.history.copies import multiply
from scheduler.operations.reports import states
from scheduler.operations.workspace import Workspace
from scheduler.store import declared, history, job_history, lanes, past_activity
from scheduler.store.past_runs import Jobs

pytestmark = pytest.mark.sqlite_only

UNTIL = 1_780_000_000


def steps_of(connection, question):
    """Of SQLite's virtual machine, which unlike seconds are the same every time."""
    steps, driver = [], connection.connection.driver_connection
    driver.set_progress_handler(lambda: steps.append(1), 1)
    question()
    return len(steps)


def costs(connection, name):
    job = declared.job_ids_named(connection, name)
    window = lanes.Window(UNTIL - 60, UNTIL, 1)
    questions = {
        "a job's ids": lambda: declared.job_ids_named(connection, name),
        "runs": lambda: list(history.runs(connection, limit=3)),
        "a job's runs": lambda: list(history.runs(connection, job_ids=job, limit=3)),
        "failed runs": lambda: list(history.runs(connection, states=["failed"], limit=3)),
        "a job's events": lambda: history.events(connection, job_ids=job, last=1000),
        "a job's changes": lambda: list(lanes.job_changes(connection, job, window)),
        "the next change": lambda: past_activity.next_change(connection, Jobs(job, []), UNTIL),
    }
    return {label: steps_of(connection, question) for label, question in questions.items()}


def test_a_page_of_history_costs_the_same_in_a_workspace_eight_times_as_large(tmp_path):
    runs = generate(tmp_path / "original", jobs=24, runs=300, days=4, until=UNTIL)
    found = []
    for copies in (1, 8):
        multiply(tmp_path / "original", root := tmp_path / str(copies), copies)
        workspace = Workspace(root, root)
        with closing(workspace.store), workspace.store.read() as connection:
            found.append(costs(connection, min(workspace.definitions().jobs)))
            assert steps_of(connection, partial(job_history.fate, connection, "x")) < runs * copies
            every = list(history.runs(connection))
            assert len(every) == runs * copies
            failed = [run for run in every if run.state == "failed"]
            for job_ids in (None, range(1000)):
                page = history.runs(
                    connection, job_ids=job_ids, states=["failed"], before_id=failed[0].id, limit=3
                )
                assert list(page) == failed[1:4]
            assert "outdated" not in {task.state for task in states.status(workspace).tasks}
    small, large = found
    assert {label: steps for label, steps in large.items() if steps > 2 * small[label]} == {}
