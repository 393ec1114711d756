"""The catalog's past, what others have yet to be told, and the files in `.sched/`."""

import os
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import timedelta

import pytest
from sqlalchemy import insert, select

from benchmarks.prune import SteadyLoad
from scheduler.core.checks import Baseline, Check, CheckResult, Inspection, Ruling
from scheduler.core.errors import NotFoundError
from scheduler.core.findings import SchemaField
from scheduler.core.profiles import Note
from scheduler.core.retention import DAY_S, Keeping
from scheduler.operations.catalog.schemas import history as schema_history
from scheduler.operations.catalog.schemas import registry
from scheduler.operations.notifications import sorting
from scheduler.operations.openlineage import sending as lineage_sender
from scheduler.operations.pruning import passes
from scheduler.operations.reports import logs
from scheduler.store import announcements, check_results, cursors, incidents, profiles, tallies
from scheduler.store import tables as t
from tests.operations.openlineage.stories import Receiver, when, whole_run
from tests.servers import NOWHERE

ALL = Keeping(history="0s")


@pytest.fixture
def load(tmp_path):
    with closing(SteadyLoad(tmp_path / "w", chains=1, changes_a_day=2, days_ago=3)) as made:
        yield made


def left(workspace, column):
    with workspace.store.read() as connection:
        return sorted(connection.scalars(select(column)))


@pytest.mark.both_stores
def test_the_catalog_keeps_its_present_and_never_uses_an_id_again(load):
    workspace, data = load.live(0.1), "c0/0.csv"
    check = Check(dataset=data, name="steady", rule="row_count_change(30%)")

    def happen(n):
        with workspace.store.write("ann") as tx:
            ruling = Ruling("passed" if n < 3 else "failed", "", measured=Baseline(rows=n))
            ids = check_results.save(tx, [CheckResult(check, "", ruling, tx.now, tx.now)], "cron")
            registry.record(tx, {data: [SchemaField(f"c{i}", "INT") for i in range(n)]}, "data")
            opened = incidents.add(tx, data, (), "wrong", hold=False, reaches=())
            incidents.resolve(tx, [opened.id] * (n != 2), "")
            announcements.add(tx, data, "hello")
            announcements.add_view(tx, data)
            row = {"id": tx.event("profile.made", ""), "dataset_id": profiles.dataset_id(tx, data)}
            row |= {"partition": "", "at": tx.now, "duration_s": n, "notes": []}
            how = {"author": "ann" if n > 2 else None, "error": Note("x", "x") if n > 4 else None}
            profiles.add(tx, row | how, [])
        load.playback.now += 60
        return *ids, opened.id

    assert [happen(n) for n in range(1, 6)][-1] == (5, 5)
    passes.prune(workspace, ALL)

    assert left(workspace, t.check_results.c.id) == [5]
    with workspace.store.read() as connection:
        (inspection,) = check_results.with_baselines(connection, [Inspection(data, "", (check,))])
    assert inspection.baselines["steady"].rows == 2
    assert left(workspace, t.incidents.c.id) == [2, 5]
    assert left(workspace, t.profiles.c.duration_s) == [2, 4, 5]
    assert left(workspace, t.announcements.c.id) == left(workspace, t.views.c.at) == []
    assert [v.version for v in schema_history.versions(workspace, data).versions] == [5]
    assert [c.path for c in schema_history.schema(workspace, data, diff=True).changes] == ["c4"]
    for version, diff in ((3, False), (4, True)):
        with pytest.raises(NotFoundError, match=r"version 3 of .* no longer on record.*pruned"):
            schema_history.schema(workspace, data, version, diff=diff)
    assert happen(6) == (6, 6)


@pytest.mark.both_stores
def test_external_runs_and_ended_edges_go_and_their_time_is_refused(tmp_path):
    receiver = Receiver(tmp_path / "w")
    with closing(store := receiver.workspace.store):
        store.clock = lambda: when(100).timestamp()
        for n in range(4):
            receiver.take(*whole_run(f"run-{n}", 10 * n, ["in"], [f"out{n}"]))
        store.clock = lambda: when(200).timestamp()
        edges, later = receiver.edges(), receiver.edges(at=when(35))
        assert "etl > out1" in receiver.edges(at=when(15))

        removed = passes.prune(receiver.workspace, ALL).removed

    assert [removed[kind] for kind in ("external_runs", "external_shapes", "links")] == [3, 3, 3]
    assert (receiver.edges(), receiver.edges(at=when(35))) == (edges, later)
    with pytest.raises(NotFoundError, match=r"no longer whole.*keep_history"):
        receiver.edges(at=when(30) - timedelta(seconds=1))
    store.close()


def test_what_a_receiver_has_yet_to_get_stays_but_not_what_it_will_never_get(load):
    workspace = load.live(0.6)
    with workspace.store.write() as tx:
        cursors.start(tx, lineage_sender.NAME)
    load.live(0.5)
    lineage_sender._switch(workspace, lineage_sender._OFF)
    load.live(1)

    assert passes.prune(workspace, ALL).undelivered_runs == 5
    assert left(workspace, t.runs.c.id) == [*range(11, 16), *range(21, 26)]
    assert set(left(workspace, t.events.c.kind)) >= {
        "run.started",
        "openlineage.stopped",
    }

    with workspace.store.write() as tx:
        cursors.move(tx, lineage_sender.NAME, tx.last_event)
    assert passes.prune(workspace, ALL).removed["runs"] == 5


def test_news_that_nobody_has_sorted_stays_for_a_subscriber(load):
    workspace = load.live(0.1)
    with workspace.store.write("ann") as tx:
        stamps = {"created_at": 0, "created_by": "", "changed_at": 0, "changed_by": ""}
        fields = {"url": f"json://{NOWHERE}/never-called"}
        row = {"kind": "subscription", "name": "team", "fields": fields}
        tx.connection.execute(insert(t.items), row | stamps)
        announcements.add(tx, "c0/0.csv", "hello")
    load.live(1)

    passes.prune(workspace, ALL)
    assert "announcement.made" in left(workspace, t.events.c.kind)
    with workspace.store.write() as tx:
        cursors.start(tx, sorting.CURSOR)
    passes.prune(workspace, ALL)
    assert "announcement.made" not in left(workspace, t.events.c.kind)


def test_old_files_go_and_nothing_else_does(load):
    workspace = load.live(2.1)
    folder, long_ago = workspace.state_dir, load.playback.now - 9 * DAY_S
    gone = ["logs/0/1.times", "logs/0/1.tail/4096.log", "backup-0007.db"]
    kept = ["logs/0/notes.txt", "logs/mine/1.log", "backup-0009.db", "backup-2026.db"]
    for name in (*gone, *kept, "keeper.log"):
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text("old")
        os.utime(folder / name, (long_ago, long_ago))
    (folder / "logs/0/2.times").mkdir()

    foreseen = passes.prune(workspace, Keeping("1d", "forever"), dry_run=True)
    assert foreseen.removed == {"logs": 15, "backups": 1}
    assert all((folder / name).exists() for name in gone)
    pruned = passes.prune(workspace, Keeping("1d", "forever"))

    assert [name for name in (*gone, *kept) if (folder / name).exists()] == kept
    assert (folder / "keeper.log").read_text() == ""
    assert (pruned.removed["logs"], len(pruned.problems)) == (14, 1)
    assert len(left(workspace, t.runs.c.id)) == 25
    with pytest.raises(NotFoundError, match=r"log of run 15 is no longer kept.*keep_logs"):
        logs.page(workspace, 15, None, None, 10)
    assert logs.page(workspace, 16, None, None, 10).lines[0].text == "run 16"


@pytest.mark.both_stores
def test_passes_side_by_side_count_each_run_once(load):
    workspace = load.live(12.1)
    with workspace.store.read() as connection:
        endings = tallies.endings(connection)

    with ThreadPoolExecutor(3) as pool:
        done = list(pool.map(lambda _: passes.prune(workspace, ALL), range(3)))

    assert sum(each.removed.get("runs", 0) for each in done) == sum(endings.values()) - 5
    assert [problem for each in done for problem in each.problems] == []
    with workspace.store.read() as connection:
        assert tallies.endings(connection) == endings
