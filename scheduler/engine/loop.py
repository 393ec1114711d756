"""The loop of the leading scheduler: observe, decide, commit, act."""

import os
import select
import threading
import time
from contextlib import ExitStack, closing
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace
from sqlalchemy import Connection

from scheduler.core.cron_times import CORRECTION_S
from scheduler.core.records import Leader
from scheduler.core.requests import Work
from scheduler.engine.background import Background
from scheduler.engine.checking.checker import Checker
from scheduler.engine.checking.source_checks import SourceChecks
from scheduler.engine.leadership import DRAIN, STOP, Bell, Lead
from scheduler.engine.loading import graph_of, load_board, take_in_tables
from scheduler.engine.observing.observer import Observer
from scheduler.engine.requests.handler import RequestHandler
from scheduler.engine.running.executors import executor_for
from scheduler.engine.running.runner import Runner
from scheduler.engine.settings import Settings
from scheduler.store import declared, journal, memory, requests
from scheduler.store.database import Transaction, counters_in

if TYPE_CHECKING:
    from scheduler.engine.observing.monitor import Monitor

#: The store is read this often without a ring, in case a command died between the two.
_LONGEST_WAIT_S = 5.0
#: How many tasks and datasets may gather on the board before it is tidied.
_UNTIDY_SIZE = 5000
#: A brief leader leaves the checks of a run that take longer to a later one.
_BRIEF_CHECKS_S = 5.0


class Engine:
    """Leads a workspace for one term, in the mode that `leader` gives.

    `up` runs until it is stopped. `foreground` starts only what requests cover, and leaves once
    those up to `until_request` are answered. `brief` starts nothing: it records the runs that
    have ended and answers the requests that need no command.
    """

    def __init__(
        self,
        lead: Lead,
        state_dir: Path,
        settings: Settings,
        leader: Leader,
        until_request: int = 0,
    ) -> None:
        #: Whether it is watching and listening.
        self.ready = False
        #: Set whenever there may be new events, for another thread to clear and wait on.
        self.stirred = threading.Event()
        self._lead = lead
        self._store = lead.store
        self._state_dir = state_dir
        self._settings = settings
        self._leader = leader
        self._until_request = until_request
        self._background = Background()
        self._monitor: Monitor | None = None
        self._stopping = self._draining = False
        #: Someone else may have written to the store.
        self._rang = True
        self._last_event = -1
        self._began_at = self._rang_at = time.monotonic()

    def stop(self) -> None:
        """Safe from any thread and from signal handlers. Running commands carry on."""
        self._stopping = True
        self._background.post(lambda: None)

    def run(self) -> None:
        with ExitStack() as cleanup:
            cleanup.callback(self._background.close)
            self._executor = executor_for(self._store, self._state_dir, self._settings)
            cleanup.callback(self._executor.close)
            self._set_up()
            cleanup.callback(self._checker.close)
            if self._monitor:
                cleanup.callback(self._monitor.close)
            bell = cleanup.enter_context(closing(self._lead.bell()))
            self.ready = True
            self.stirred.set()
            while not self._stopping:
                self._turn()
                self._check_sources()
                if self._is_done():
                    break
                self._tidy()
                self._wait(bell)
            if self._leader.mode == "up":
                with self._store.write() as tx:
                    tx.event("scheduler.stopped", f"process {os.getpid()}")

    def _set_up(self) -> None:
        mode = self._leader.mode
        if mode != "brief":
            self._executor.warm_up()
        with self._store.write() as tx:
            memory.set_leader(tx, self._leader)
            if mode == "up":
                tx.event("scheduler.started", f"process {os.getpid()}")
                declared.reschedule_after(tx, tx.now + CORRECTION_S)
            self._definition_event = tx.last_definition_event
        with self._store.read() as connection:
            root, slots = str(self._state_dir.parent), self._leader.slots
            current = declared.load(connection)
            definitions = current, graph_of(current, root)
            board = self._board = load_board(
                self._store, connection, definitions, root, slots=slots, autonomous=mode == "up"
            )
            self._dataset_ids = declared.dataset_ids(connection)
        self._observer = self._keep_watch() if mode == "up" else Observer(board, self._background)
        self._checker = Checker(board, self._store, self._background)
        self._source_checks = SourceChecks(board, self._observer, self._checker)
        self._runner = Runner(
            board, self._executor, self._observer, self._background, self._checker, self._state_dir
        )
        self._requests = RequestHandler(
            board,
            self._observer,
            self._runner,
            self._source_checks,
            self._background,
            take_work=mode != "brief",
        )
        self._runner.adopt(launch=mode != "brief")
        self._tidy_size = 0
        self._follow_definitions()

    def _keep_watch(self) -> Observer:
        # Only `sched up` needs watchdog and APScheduler.
        from scheduler.engine.observing.monitor import Monitor

        self._monitor = Monitor(self._board, self._background, self._settings, self._relink)
        return self._monitor.observer

    def _relink(self) -> None:
        with self._store.write() as tx:
            tx.definition_event("symlinks.changed", "one leads elsewhere now")
        self._read_definitions()

    def _turn(self) -> None:
        self._runner.collect()
        if self._rang:
            self._read_definitions()
        else:
            self._observe()
            has_news = self._runner.has_to_record or self._news() != self._leader
            if not (self._board.journal or self._can_start() or has_news):
                return
        self._rang = False
        with self._store.write() as tx:
            # Under the lock, so that no run is recorded after `sched pause` has returned.
            if tx.last_event != self._last_event:
                self._catch_up(tx)
            self._observe()
            # First, or jobs could keep a database file from its checks for ever.
            self._check_sources()
            if self._may_start:
                self._runner.start_ready()
            if (news := self._news()) != self._leader:
                memory.set_leader(tx, news)
                self._leader = news
            journal.save(tx, self._board.take_journal(), self._dataset_ids)
            self._runner.before_commit(tx)
        self._last_event = tx.last_event
        self._runner.after_commit(self._lead.certain_until_s)
        self.stirred.set()

    def _observe(self) -> None:
        now = time.time()
        self._observer.files.tick(now)
        self._board.advance(now)
        self._requests.answer_served(now)

    def _check_sources(self) -> None:
        self._source_checks.tick(time.time(), only_rechecks=not self._may_start)

    def _read_definitions(self) -> None:
        """Without the lock: taking them in lasts as long as the graph is large."""
        with self._store.read() as connection:
            self._take_definitions(connection, counters_in(connection).last_definition_event)

    def _catch_up(self, tx: Transaction) -> None:
        self._take_definitions(tx.connection, tx.last_definition_event)
        for request in requests.unanswered(tx.connection, self._requests.last_request_id):
            self._requests.take(request)

    def _take_definitions(self, connection: Connection, as_of_event: int) -> None:
        if as_of_event == self._definition_event:
            return
        self._definition_event = as_of_event
        self._dataset_ids = declared.dataset_ids(connection)
        definitions = declared.load(connection)
        self._board.define(definitions, graph_of(definitions, self._board.root))
        take_in_tables(self._board)
        self._follow_definitions()
        self._board.advance(time.time())

    def _follow_definitions(self) -> None:
        self._runner.follow_definitions()
        self._observer.poller.follow_definitions()
        if self._monitor:
            self._monitor.follow_definitions()
        self._requests.follow_definitions()

    def _tidy(self) -> None:
        """At a quiet moment, let go of the partitions that have come to rest."""
        board = self._board
        is_busy = board.scopes or board.queue or board.journal or self._background.under_way
        if is_busy or self._requests.unanswered or not self._observer.files.is_resting:
            return
        if board.wiring.families and board.wiring.size > 2 * self._tidy_size + _UNTIDY_SIZE:
            board.tidy()
            self._tidy_size = board.wiring.size

    def _news(self) -> Leader:
        """What `why` needs to know and cannot find in the store."""
        troubled = self._observer.troubled
        has_looked = self._monitor and self._monitor.first_looks.are_done
        return replace(
            self._leader,
            slots=self._board.queue.slots,
            staffing=self._board.queue.staffing,
            draining=self._draining,
            unsettled={d.key: d.unreadable for d in troubled if not d.error},
            errors={d.key: (d.error, d.incomplete) for d in troubled if d.error},
            withheld=self._board.agenda.gate.withheld(),
            looked_as_of=self._definition_event if has_looked else None,
        )

    @property
    def _may_start(self) -> bool:
        return self._leader.mode != "brief" and not (self._draining or self._stopping)

    def _can_start(self) -> bool:
        return self._may_start and self._board.next_to_start(time.time()) is not None

    def _is_done(self) -> bool:
        if self._stopping:
            return True
        if self._leader.mode == "up":
            return self._draining and not self._board.queue.running
        if self._has_work_in_hand() or self._executor.busy or self._board.journal:
            return False
        unanswered = self._requests.awaited
        if self._leader.mode == "brief":
            return all(isinstance(request.wish, Work) for request in unanswered)
        return not self._runner.cancelling and all(r.id > self._until_request for r in unanswered)

    def _has_work_in_hand(self) -> bool:
        is_late = time.monotonic() > self._began_at + _BRIEF_CHECKS_S
        leaves_checks = self._leader.mode == "brief" and is_late and not self._runner.cancelling
        return self._background.under_way > (self._checker.under_way if leaves_checks else 0)

    def _wait(self, bell: Bell) -> None:
        now = time.time()
        alarms = (
            self._observer.files.due_at,
            self._board.agenda.next_alarm_at,
            self._source_checks.due_at,
        )
        waits = [at - now for at in alarms if at is not None]
        poll_s = self._executor.poll_interval_s
        waits.append(_LONGEST_WAIT_S if poll_s is None else poll_s)
        if self._board.journal or self._board.agenda.is_stale:
            waits.append(0)
        sources = [bell.fileno(), self._background.fileno()]
        if lull_s := self._runner.lull_s:
            waits.append(lull_s)
        elif (keeper := self._executor.fileno()) is not None:
            sources.append(keeper)
        readable, _, _ = select.select(sources, [], [], max(0, min(waits)))
        # First, since it may have been frozen in that wait, and what follows publishes outputs.
        self._lead.check()
        if self._background.fileno() in readable:
            self._background.make_calls()
        if bell.fileno() in readable or time.monotonic() >= self._rang_at + _LONGEST_WAIT_S:
            heard = bell.hear()
            if self._leader.mode == "up":
                self._stopping |= STOP in heard
                if DRAIN in heard and not self._draining:
                    self._drain()
            self._rang, self._rang_at = True, time.monotonic()
        if self._monitor and not (self._draining or self._stopping):
            self._monitor.check_clock()

    def _drain(self) -> None:
        self._draining = True
        with self._store.write() as tx:
            tx.event("scheduler.draining", "it stops once the running jobs have ended")
        self._runner.stop_streams()
