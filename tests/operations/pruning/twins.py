"""The simulation on two real stores. Schedulers start from the one that is pruned."""

from contextlib import suppress
from itertools import count, pairwise
from unittest.mock import patch

from sqlalchemy import insert, select, update

from scheduler.core.board import Board
from scheduler.core.layout import Layout
from scheduler.core.reasons import explain
from scheduler.core.retention import Keeping
from scheduler.core.units import format_duration
from scheduler.operations.pruning import passes
from scheduler.operations.reports.details import _differing_versions
from scheduler.store import (
    causation,
    declared,
    history,
    journal,
    memory,
    past_runs,
    provenance,
    requests,
    retention,
    tallies,
)
from scheduler.store import tables as t
from scheduler.store.pruning.pruner import Pruner
from tests.simulation.store import ROOT, Store, graph_of


class KilledError(Exception):
    pass


class Twins(Store):
    def __init__(self, pruned, whole, random, passes_per_commit):
        super().__init__()
        self.pruned, self.whole = pruned, whole
        self.world = None
        self.removed = []
        self._random, self._chance = random, passes_per_commit
        self._stored_definitions = None
        self._job_ids, self._definition_ids = set(), set()

    def submit(self, wish, summary, now):
        request_id = super().submit(wish, summary, now)
        (request,) = super().unanswered(request_id - 1)
        for tx in self._transactions():
            tx.event("request.made", summary)
            tx.connection.execute(insert(t.requests), {"id": request_id, "request": request})
        return request_id

    def unanswered(self, after_id=0):
        if not super().unanswered(after_id):
            return []
        with self.pruned.store.read() as connection:
            return requests.unanswered(connection, after_id)

    def save(self, taken):
        super().save(taken)
        if taken:
            self._store_definitions()
            for tx in self._transactions():
                journal.save(tx, taken, self._dataset_ids)
            if self._random.random() < self._chance:
                self.prune()

    def load_board(self, slots, autonomous, workspace=None):
        self._store_definitions()
        store = (workspace or self.pruned).store
        with store.read() as connection:
            remembered = memory.load(connection), memory.StoredRecall(store)
        definitions = self.definitions, graph_of(self.definitions)
        return Board(*definitions, *remembered, root=ROOT, slots=slots, autonomous=autonomous)

    def prune(self):
        """All that may go, or what is older than some moment. One pass in three is killed."""
        random, lived_s = self._random, self.world.now - self.world.start_s
        asked = Keeping(history=format_duration(random.choice([0, random.random() * lived_s])))
        if random.random() < 1 / 3:
            with suppress(KilledError), patch.object(Pruner, "writing", _dying(random)):
                passes.prune(self.pruned, asked)
        else:
            foreseen = passes.prune(self.pruned, asked, dry_run=True)
            self.removed.append(passes.prune(self.pruned, asked).removed)
            assert foreseen.removed == self.removed[-1]
        self._compare_decisions()
        with self.pruned.store.read() as pruned, self.whole.store.read() as whole:
            assert self._present(pruned) == self._present(whole)
            horizon = retention.load(pruned).history_from
            for at in (horizon, random.uniform(horizon, self.world.now)):
                assert self._past(pruned, at) == self._past(whole, at)
            _compare_runs(pruned, whole, horizon)

    def _compare_decisions(self):
        def statuses(workspace):
            board, now = self.load_board(2, True, workspace), self.world.now
            board.advance(now)
            return {task.label: explain(task, board.queue, now) for task in board.tasks.values()}

        assert statuses(self.pruned) == statuses(self.whole)

    def _present(self, connection):
        """Partitions at rest too."""
        every = memory.changed_since(connection, -1)
        every.tasks = {k: v for k, v in every.tasks.items() if k.job_id in self._registered}
        every.jobs = {k: v for k, v in every.jobs.items() if k in self._registered}
        checked = sorted(connection.execute(select(*t.check_states.c[:5])).all())
        figures = tallies.endings(connection), tallies.last_successes(connection)
        members = set(connection.execute(select(t.members).where(t.members.c.until.is_(None))))
        return every, members, requests.unanswered(connection), checked, figures

    def _past(self, connection, at):
        jobs = self.definitions.jobs.values()
        partitioned = {each.job_id for each in jobs if Layout(each.job).is_partitioned}
        last = sorted(past_runs.last_runs(connection, self._registered, at))
        bad = past_runs.uncleared(connection, self._registered - partitioned, partitioned, at)
        return (
            [(run.job_id, run.ended_at) for run in last],
            {(run.job_id, run.partition): run.id for run in bad},
            past_runs.running(connection, past_runs.Jobs(self._registered, partitioned), at),
            past_runs.versions(connection, None, at),
        )

    @property
    def _registered(self):
        return {each.job_id for each in self.definitions.jobs.values()}

    def _store_definitions(self):
        """Under the simulation's own ids. The boards are still given its definitions."""
        if self.definitions is self._stored_definitions:
            return
        jobs = self.definitions.jobs.values()
        for tx in self._transactions():
            gone = t.jobs.c.id.not_in(self._registered), t.jobs.c.removed_at.is_(None)
            tx.connection.execute(update(t.jobs).where(*gone), {"removed_at": tx.now})
            for each in jobs:
                if each.job_id not in self._job_ids:
                    row = {"id": each.job_id, "name": each.name, "scheduled_at": each.scheduled_at}
                    blank = {"paused": False, "local_env": {}, "paused_partitions": ()}
                    tx.connection.execute(insert(t.jobs), row | blank)
                if each.id not in self._definition_ids:
                    row = {"id": each.id, "job_id": each.job_id, "job": each.job, "at": tx.now}
                    tx.connection.execute(
                        insert(t.definitions), row | {"author": "", "until_event": 0}
                    )
            declared.add_datasets(tx, graph_of(self.definitions).names)
            self._dataset_ids = declared.dataset_ids(tx.connection)
        self._job_ids |= self._registered
        self._definition_ids |= {each.id for each in jobs}
        self._stored_definitions = self.definitions

    def _transactions(self):
        for workspace in (self.pruned, self.whole):
            with workspace.store.write() as tx:
                yield tx


def _dying(random):
    writing, turns, last = Pruner.writing, count(), random.randint(1, 5)

    def write_or_die(pruner):
        if next(turns) == last:
            raise KilledError
        return writing(pruner)

    return write_or_die


def _compare_runs(pruned, whole, horizon):
    """None since the horizon is missing, and each that is left says all that it did."""
    left, every = ({run.id: run for run in history.runs(each)} for each in (pruned, whole))
    recent = {id_ for id_, r in every.items() if not r.ended_at or r.ended_at.timestamp() > horizon}
    assert recent <= left.keys()
    assert [_sorted(run) for run in left.values()] == [_sorted(every[id_]) for id_ in left]
    for up in (True, False):
        links, all_links = (causation.links(each, left, 10**6, up=up) for each in (pruned, whole))
        assert set(links) <= set(all_links)
    for read in {v for run in left.values() for v in run.inputs if "*" in (v.partition or "")}:
        assert set(provenance.parts(pruned, read)) == set(provenance.parts(whole, read))
    with_folders = (r for r in left.values() if any(v.dataset.endswith("/") for v in r.inputs))
    for a, b in pairwise(sorted(with_folders, key=lambda run: run.job)):
        diffs = (_differing_versions(each, a.inputs, b.inputs) for each in (pruned, whole))
        assert len({frozenset((d.dataset, *d.files.items()) for d in each) for each in diffs}) == 1


def _sorted(run):
    return run.id, run.state, run.cause, set(run.inputs), set(run.outputs)
