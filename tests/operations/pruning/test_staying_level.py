"""A steady load leaves a steady store, at a steady cost."""

from contextlib import closing
from itertools import accumulate, pairwise
from random import Random

import pytest
from sqlalchemy import event, func, select

from benchmarks.prune import SteadyLoad, size_bytes
from scheduler.core.retention import DAY_S, Keeping
from scheduler.operations.pruning import duty, passes
from scheduler.operations.workspace import Workspace
from scheduler.store import history
from scheduler.store.pruning import cuts, sweeping
from scheduler.store.tables import metadata


def count_rows(workspace):
    with workspace.store.read() as connection:
        counting = select(func.count())
        return {n: connection.scalar(counting.select_from(t)) for n, t in metadata.tables.items()}


def count_logs(workspace):
    return len(list(workspace.state_dir.glob("logs/*/*.log")))


def test_every_table_is_either_pruned_or_kept_for_a_reason():
    fates = [*sweeping.PRUNED, *(table for tables in sweeping.KEPT.values() for table in tables)]
    assert sorted(table.name for table in fates) == sorted(metadata.tables)


def test_rows_logs_and_the_file_stop_growing(tmp_path, store_kind):
    with closing(SteadyLoad(tmp_path / "w", chains=1, changes_a_day=10, days_ago=9)) as load:
        load.live(2.01)
        levels = []
        for _ in range(6):
            workspace = load.live(1)
            assert passes.prune(workspace, Keeping("1d", "2d")).removed["runs"] > 30
            rows = sum(count_rows(workspace).values())
            levels.append((rows, count_logs(workspace), size_bytes(workspace)))
    rows, logs, sizes = zip(*levels[2:], strict=True)
    assert max(rows) - min(rows) < 0.03 * rows[0]
    assert set(logs) <= {50, 51, 52}
    assert store_kind != "sqlite" or sizes[-1] <= sizes[0] * 1.03


@pytest.mark.sqlite_only
def test_no_statement_costs_more_in_a_history_ten_times_as_large(tmp_path):
    def most_steps(days):
        with closing(SteadyLoad(tmp_path / str(days), 1, 10, days_ago=days)) as load:
            load.has_logs = False
            workspace, steps = load.live(days), [0]

            def step():
                steps[-1] += 1

            @event.listens_for(workspace.store._engine, "before_cursor_execute")
            def begin(_connection, cursor, *_):
                steps.append(0)
                cursor.connection.set_progress_handler(step, 10)

            assert passes.prune(workspace, Keeping(history=f"{days / 2}d")).removed["runs"]
            return max(steps)

    assert most_steps(20) <= 1.2 * most_steps(2)


def test_a_clock_that_jumps_years_ahead_costs_a_week(tmp_path):
    def oldest_log():
        return min(int(path.stem) for path in workspace.state_dir.glob("logs/*/*.log"))

    with closing(SteadyLoad(tmp_path / "w", chains=1, changes_a_day=0.5, days_ago=40)) as load:
        workspace, clock = load.live(40), load.playback
        today, before = clock.now, count_rows(workspace)["runs"]
        clock.now += 5 * 365 * DAY_S
        # The first pass leaves events with the new date, which the later ones must not believe.
        for _ in range(3):
            pruned = passes.prune(workspace)
            assert pruned.doubts_clock
        duty.carry_out(workspace, [])
        assert count_rows(workspace)["runs"] == before
        with workspace.store.read() as connection:
            age_s = today - history.run(connection, oldest_log()).ended_at.timestamp()
        assert 21 * DAY_S < age_s <= 23 * DAY_S

        # Set right again, it does not wait five years for the next pass.
        clock.now, ahead = today, clock.now
        assert duty.workload(workspace, today).due
        assert passes.prune(workspace).removed == {}

        clock.now = ahead
        # Each of the five jobs keeps its last run, and one is under way.
        assert passes.prune(workspace, trust_clock=True).removed["runs"] == before - 6


def test_the_cut_is_where_counting_event_by_event_would_put_it(tmp_path):
    workspace, random = Workspace(tmp_path, tmp_path), Random(0)
    workspace.create()
    with closing(workspace.store) as store:
        steps_s = [0, 1, DAY_S, DAY_S, 3 * DAY_S, 9 * DAY_S, 900 * DAY_S]
        times = list(accumulate(random.choices(steps_s, k=61), initial=1e9))
        with store.write() as tx:
            for tx.now in times[:-1]:
                tx.event("dataset.changed", "")
        lived = [min(later - earlier, 7 * DAY_S) for earlier, later in pairwise(times)]
        with store.read() as connection:
            for age_s in range(2, 300 * DAY_S, 2 * DAY_S):
                old = [n + 1 for n in range(len(lived)) if sum(lived[n:]) >= age_s]
                cut = cuts.find(connection, age_s, times[-1])
                assert (cut and cut.last_event) == max(old, default=None)
