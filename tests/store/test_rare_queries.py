"""The queries that only long stories reach, which would be dear to tell on both databases."""

import pytest
from sqlalchemy import func, insert, select

from scheduler.core.checks import Baseline, Check, Inspection
from scheduler.core.dataset_settings import DatasetSettings
from scheduler.core.external import ExternalRun, Shape
from scheduler.core.findings import End
from scheduler.operations import credentials
from scheduler.store import (
    check_history,
    check_results,
    dataset_reads,
    declared,
    external_runs,
    findings,
    freshness,
    job_history,
    past_definitions,
    past_runs,
    profiles,
)
from scheduler.store import tables as t
from scheduler.store.cursors import Backlog
from scheduler.store.external_links import JobLinks
from scheduler.store.pruning import events, lineage
from scheduler.store.pruning.cuts import Cut
from scheduler.store.pruning.pruner import Pruner

pytestmark = pytest.mark.both_stores


def test_a_dataset_is_declared_goes_and_is_late(store):
    with store.write("ann") as tx:
        declared.set_dataset(tx, "days/{date}", DatasetSettings(fresh_within_s=60), "set")
        connection = tx.connection
        (watched,) = freshness.watched(connection)
        same = {"dataset_id": watched.id, "last_original": 0}
        states = {"": False, "2027-01-02": True, "2027-01-01": False}
        rows = [same | {"partition": part, "present": is_so} for part, is_so in states.items()]
        connection.execute(insert(t.dataset_states), rows)
        freshness.report(tx, watched.id, "late", is_late=True)
    with store.read() as connection:
        assert freshness.watched(connection)[0].reported_at == tx.now
        assert check_history.present_partitions(connection, watched.name) == ["2027-01-02"]
        assert dataset_reads.count_partitions(connection, watched.name) == 1
        assert dataset_reads.count_files(connection, watched.name) == 0
        assert past_runs.gone_now(connection) == {watched.id}
        assert past_definitions.declarations(connection, [watched.name])[0].at == tx.now
        assert job_history.fate(connection, "never") is None


def test_the_newest_profiles_and_baseline_are_kept(store, monkeypatch):
    monkeypatch.setattr(profiles, "MOST_KEPT", 2)
    check = Check(dataset="a", rule="schema_compatible()", name="fits")
    for number, partition in enumerate(["2027-01-03", "2027-01-02", "2027-01-01"], 1):
        with store.write() as tx:
            row = {"id": number, "dataset_id": profiles.dataset_id(tx, "a"), "at": tx.now}
            profiles.add(tx, row | {"partition": "", "duration_s": 0, "notes": []}, [])
            check_results.set_baseline(tx, check, partition, Baseline(rows=number))
    with store.read() as connection:
        assert [each.id for each in profiles.newest(connection, "a", 9)] == [3, 2]
        (found,) = check_results.with_baselines(connection, [Inspection("a", "", (check,))])
        assert found.baselines == {"fits": Baseline(rows=3)}


def test_an_external_job_is_heard_of_late_pruned_and_forgotten(store):
    link = End("dataset", "a"), End("job", "load")
    with store.write() as tx:
        before = findings.digest(tx.connection)
        assert JobLinks(tx, "load", 10).add_past([link], 20)
        assert [(each.since, each.until) for each in findings.links(tx.connection)] == [(10, 20)]
        assert findings.digest(tx.connection) == before
        used = external_runs.save_shape(tx, Shape(links=(link,)))
        external_runs.save_shape(tx, Shape())
        run = ExternalRun("1", "load", "run", tx.now + 9, tx.now + 9, shapes=(used,))
        external_runs.save(tx, run)
        tx.event("run.failed", "", run_id=7)
    pruner, cut = Pruner(store), Cut(tx.now + 1, tx.last_event, 0)
    assert events.runs_in(pruner, cut, [Backlog(["run.failed"])]) == {7}
    lineage.sweep(pruner, cut)
    with store.write() as tx:
        assert tx.connection.scalars(select(t.external_shapes.c.digest)).all() == [used]
        assert external_runs.forget(tx, None) == 1


def test_a_revoked_token_takes_its_sessions_along(workspace):
    token = credentials.create_token(workspace, "deploy", "viewer")
    assert credentials.open_session(workspace, token, "token")
    credentials.revoke_token(workspace, "deploy")
    with workspace.store.read() as connection:
        assert connection.scalar(select(func.count()).select_from(t.credentials)) == 0
