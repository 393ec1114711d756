import pytest
from sqlalchemy import insert

from scheduler.store import past_runs, tables


@pytest.mark.both_stores
def test_the_version_that_held_is_found_among_many(workspace):
    same = {"dataset_id": 1, "partition": "", "event_id": 0, "fingerprint": ""}
    with workspace.store.write() as tx:
        tx.connection.execute(insert(tables.datasets), {"id": 1, "name": "a", "place": "./a/"})
        rows = [{**same, "number": number, "at": 10 * number} for number in range(1, 2001)]
        tx.connection.execute(insert(tables.versions), rows)
    with workspace.store.read() as connection:
        for at in (5, 10, 1255, 9999, 10_000, 10_001, 19_999, 30_000):
            assert past_runs.versions(connection, None, at) == {1: min(at // 10, 2000) or None}
