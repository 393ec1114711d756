"""The same history, on PostgreSQL and copied to SQLite, gives the same answers to the letter."""

import shutil
from contextlib import closing
from datetime import UTC, datetime, timedelta

import pytest

from benchmarks.history import generate
from scheduler.operations import credentials
from scheduler.operations.workspace import Workspace
from scheduler.resources import resource_folder
from scheduler.server.app import create_app
from scheduler.server.guard import Site
from scheduler.server.routes import PREFIX
from scheduler.store import belonging
from scheduler.store import tables as t
from scheduler.store.migrations import copy_to_file
from tests import stores

pytestmark = pytest.mark.parametrize("store_kind", ["postgresql"], indirect=True)

NOW = datetime.now(UTC)


def ago(days):
    return (NOW - timedelta(days=days)).isoformat()


def questions(workspace):
    jobs = workspace.definitions().jobs
    daily = next(name for name, each in jobs.items() if "{date}" in "".join(each.job.outputs))
    stretch, day = {"from": ago(4), "to": ago(0)}, ago(2)[:10]
    yield from ((path, {}) for path in ("runs", "events", "jobs", "jobs/last-runs", "lineage"))
    yield from (("runs", {"state": "failed", **only}) for only in ({}, {"namespace": "core"}))
    yield from (("dataset", {"name": name}) for name in sorted(workspace.graph().names)[:2])
    yield from ((path, {"job": daily, "partition": day}) for path in ("runs", "events"))
    yield from (("timeline", stretch | {"resolution_s": step}) for step in (60, 40_000))
    yield "timeline", {"from": ago(2.01), "to": ago(2)}
    yield "lineage/activity", stretch
    for days in (1, 2.5):
        yield from (
            (f"lineage/{part}", {"at": ago(days)}) for part in ("states", "steps", "layout")
        )
    for name in (daily, *list(jobs)[:3]):
        output = jobs[name].job.outputs[0]
        yield from (("job/durations", {"name": name}), ("dataset/versions", {"name": output}))
        yield from (("lineage/activity", stretch | {"name": name}), ("runs", {"job": name}))
        yield "lineage", {"name": output, "version": 1}
    for kind, name in (("job", daily), ("dataset", jobs[daily].job.outputs[0])):
        yield f"{kind}/calendar", {"name": name, "from": ago(9)[:10], "to": ago(1)[:10]}
        yield f"{kind}/partitions", {"name": name}
        yield f"{kind}/partitions", {"name": name, "q": day[5:]}
    for run in range(2, 150, 21):
        yield from ((f"runs/{run}{part}", {}) for part in ("", "/chain", "/relatives"))
        yield "diff", {"before": run - 1, "after": run}


def asker(workspace, token):
    client = create_app(workspace, Site("localhost", "http://localhost")).test_client()
    headers = {"Authorization": f"Bearer {token}"}
    return lambda path, query: client.get(f"{PREFIX}/{path}", query_string=query, headers=headers)


def shuffle(store):
    """A row moves whenever it is updated, so no query may count on where it lies."""
    with store.connect() as connection:
        for name, table in t.metadata.tables.items():
            connection.exec_driver_sql(
                f"CREATE INDEX mixed ON {name} (md5({table.c[0].name}::text)); "
                f"CLUSTER {name} USING mixed; DROP INDEX mixed; ANALYZE {name}"
            )


def test_every_question_about_the_past_has_one_answer(tmp_path):
    root, copy = tmp_path / "original", tmp_path / "copy"
    generate(root, jobs=20, runs=200, days=3)
    original = Workspace(root, root)
    token = credentials.create_token(original, "reader", "admin")
    shutil.copytree(root, copy, ignore=shutil.ignore_patterns(belonging.NOTE_FILE))
    copy_to_file(original.store, copy / ".sched" / belonging.STORE_FILE, resource_folder("alembic"))
    stores.urls[copy] = ""
    shuffle(original.store)
    with closing(original.store), closing((copied := Workspace(copy, copy)).store):
        assert (original.store.is_shared, copied.store.is_shared) == (True, False)
        askers = asker(original, token), asker(copied, token)
        for question in questions(original):
            one, other = (ask(*question) for ask in askers)
            assert one.status_code == 200, (question, one.text)
            assert one.json == other.json, question
