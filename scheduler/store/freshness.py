"""What is expected of the datasets with `fresh_within`, and which were last said to be late."""

from typing import NamedTuple

from sqlalchemy import Connection, and_, or_, select, update

from scheduler.core.freshness import Expectation
from scheduler.core.records import Version
from scheduler.store import tables as t
from scheduler.store.database import Transaction

_DATASET, _STATE = t.datasets.c, t.dataset_states.c


class Watched(NamedTuple):
    id: int
    name: str
    #: None once the setting is gone.
    expectation: Expectation | None
    #: For one with partitions, the newest of any.
    version: Version | None
    #: When it was said to be late, if it has not been said to be fresh since.
    reported_at: float | None


def watched(connection: Connection) -> list[Watched]:
    query = (
        select(*_DATASET["id", "name", "settings", "expected_since", "reported_late_at"])
        .add_columns(_STATE.version)
        .outerjoin(t.dataset_states, and_(_STATE.dataset_id == _DATASET.id, _STATE.partition == ""))
        .where(or_(_DATASET.expected_since.is_not(None), _DATASET.reported_late_at.is_not(None)))
        .order_by(_DATASET.id)
    )
    return [
        Watched(id_, name, since and Expectation(settings.fresh_within_s, since), version, told_at)
        for id_, name, settings, since, told_at, version in connection.execute(query)
    ]


def report(tx: Transaction, dataset_id: int, text: str, *, is_late: bool) -> None:
    tx.event("dataset.late" if is_late else "dataset.fresh", text, dataset_id=dataset_id)
    change = update(t.datasets).where(_DATASET.id == dataset_id)
    tx.connection.execute(change.values(reported_late_at=tx.now if is_late else None))
