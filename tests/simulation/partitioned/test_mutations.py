"""Each property of partitions and cron turns red when its rule is cut out of the real code."""

import pytest

from scheduler.core import cron_times, periods, summons
from scheduler.core.agenda import Agenda
from scheduler.core.changes import Changes
from scheduler.core.layout import Layout
from scheduler.core.queue import Queue
from scheduler.core.rosters import Roster
from scheduler.core.tasks import Task
from tests.simulation.mutations import Mutation, first_violation, mutate
from tests.simulation.partitioned.scenarios import PartitionScenario

MUTATIONS = {
    "late data leaves stored partitions asleep": Mutation(
        "converges", summons.readers, "roster.has(keys) or", "keys in roster.tasks or", first_seed=7
    ),
    "a failed partition is stored as at rest": Mutation(
        "a restart agrees", Task.standing.fget, "or memory.failure ", "", first_seed=7
    ),
    "a busy partition does not summon its readers": Mutation(
        "once per change", Agenda._tell_readers, "if is_news and", "if False and", first_seed=7
    ),
    "a failure does not reach stored partitions": Mutation(
        "failure holds",
        Agenda._tell_readers,
        "(failures and not before.failures)",
        "False",
        first_seed=159,
    ),
    "a stored task is recalled empty": Mutation(
        "stops early", Roster.make, "stored or TaskMemory()", "TaskMemory()"
    ),
    "a window runs with gaps": Mutation(
        "windows are whole", Task.missing_inputs, "in self.required", "in self.required[-1:]"
    ),
    "a partial window shrinks as its days expire": Mutation(
        "windows are whole",
        Task.missing_inputs,
        "dataset.key in self.last_read",
        "False",
        first_seed=45,
    ),
    "expiry counts as a change": Mutation(
        "expiry starts nothing",
        Changes._vanish,
        "each.family.sum_up(each)",
        "self.announce(each, maker)",
    ),
    "since is ignored": Mutation(
        "data makes only its own tasks",
        Layout.takes,
        "not (self.since",
        "True or (self.since",
        first_seed=7,
    ),
    "a backfill has no cap": Mutation(
        "a backfill keeps to its cap",
        Queue._limit_on,
        "if share and",
        "if False and",
        first_seed=26,
    ),
    "a backfill takes its turn like any other": Mutation(
        "fresh data goes first", Queue.add, "line.backfill is not None", "False", first_seed=6
    ),
    "a gather runs after each day of a backfill": Mutation(
        "a backfill runs each task once",
        Agenda._tell_readers,
        "Signal(decision.busy, bool(task.asks or task.asked_above)",
        "Signal(False, False",
        first_seed=272,
    ),
    "missed cron times are dropped": Mutation(
        "owed times run",
        cron_times._strike,
        'if catchup == "all" else',
        "if False else",
        first_seed=75,
    ),
    "the cron cursor is not stored": Mutation(
        "only owed times run",
        cron_times._strike,
        "board.journal.rosters[roster] = None",
        "pass",
        first_seed=46,
    ),
    "cron times are owed from before registration": Mutation(
        "only owed times run",
        cron_times._strike,
        "definition.scheduled_at",
        "definition.scheduled_at - 86400",
        first_seed=4,
    ),
    "a cron partition is the day under way": Mutation(
        "only owed times run",
        periods.just_ended,
        "shifted(-1, zone)",
        "shifted(0, zone)",
        first_seed=4,
    ),
}


@pytest.mark.parametrize("mutation", MUTATIONS.values(), ids=MUTATIONS)
def test_the_simulation_notices_when(monkeypatch, mutation):
    mutate(monkeypatch, mutation.function, mutation.old, mutation.new)
    assert (
        first_violation(PartitionScenario, mutation.breaks, mutation.first_seed) == mutation.breaks
    )
