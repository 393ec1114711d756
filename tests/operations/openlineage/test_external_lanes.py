"""External runs by time."""

import json
from datetime import UTC, datetime

import pytest

from scheduler.operations.access import Caller
from scheduler.operations.lineage import past_states, pictures
from scheduler.operations.naming import Filter
from scheduler.operations.openlineage import external_jobs
from scheduler.operations.reports import timeline
from scheduler.operations.reports.timeline import Asked
from tests.operations.openlineage.stories import event, when, whole_run


def lanes(receiver, start=None, end=None, step_s=None, names=(), **only):
    asked = Asked(start and when(start), end and when(end), step_s)
    found = timeline.timeline(receiver.workspace, names, Filter(**only), asked, slice(0, 50))
    return {lane.job: [(bar.state, bar.count) for bar in lane.bars] for lane in found.lanes}


def test_external_runs_have_lanes_that_merge_and_filter_like_any(receiver):
    receiver.define("job", "own", command="true")
    owned = {"ownership": {"owners": [{"name": "mira"}]}}
    receiver.take(*whole_run("1", 10, ["a"], [], of_job=owned), *whole_run("2", 20, [], [], "FAIL"))
    assert lanes(receiver) == {"own": [], "ns/etl": [("succeeded", 1), ("failed", 1)]}
    assert lanes(receiver, 1, 30, 3600, owners=("mira",)) == {"ns/etl": [("failed", 2)]}
    assert lanes(receiver, 15, 20.5, names=["ns/etl"]) == {"ns/etl": [("failed", 1)]}
    assert lanes(receiver, namespaces=("other",)) == {}


@pytest.mark.both_stores
def test_a_run_that_falls_silent_is_lost_and_an_action_hides_behind_its_application(receiver):
    parent = {"run": {"runId": "app"}, "job": {"namespace": "ns", "name": "app"}}
    spark = {"jobType": {"integration": "SPARK", "jobType": "SQL_JOB"}}
    receiver.take(*whole_run("1", 2, [], ["x"], job="app.insert", of_job=spark, parent=parent))
    assert lanes(receiver, 1, 5) == {"ns/app": [("succeeded", 1)]}
    receiver.take(event("START", "app", 1.5, job="app"))
    assert lanes(receiver, 1, 5) == {"ns/app": [("lost", 1)]}
    receiver.take(
        event("RUNNING", "app", 0, job="app") | {"eventTime": datetime.now(UTC).isoformat()}
    )
    assert lanes(receiver, 1, 5) == {"ns/app": [("running", 1)]}


@pytest.mark.both_stores
def test_the_lineage_page_has_an_external_job_as_it_stood(receiver):
    def state(minute):
        nodes = pictures.layout(receiver.workspace, None, when(minute)).nodes
        states = past_states.states(receiver.workspace, None, when(minute)).states
        return {node.name: each for node, each in zip(nodes, states, strict=True)}["ns/etl"]

    receiver.take(*whole_run("1", 0, ["a"], []), *whole_run("2", 10, ["a"], [], "FAIL"))
    assert [state(minute) for minute in (0.5, 5, 10.5, 20)] == [
        "running",
        "ok",
        "running",
        "failed",
    ]


@pytest.mark.both_stores
def test_only_an_operator_sees_the_error_and_nobody_its_password(receiver):
    error = {"message": "no luck at postgres://me:hunter2@db"}
    receiver.import_(json.dumps(event("FAIL", "1", 0, errorMessage=error)))
    assert external_jobs.run(receiver.workspace, 1).error == "no luck at postgres://me:***@db"
    assert external_jobs.run(receiver.workspace.used_by(Caller("v", "viewer")), 1).error is None
