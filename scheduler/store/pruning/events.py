"""Which old events and requests go, and the runs that these still call for."""

from collections.abc import Collection, Iterable

from sqlalchemy import false, or_, select, text

from scheduler.store import tables as t
from scheduler.store.cursors import Backlog
from scheduler.store.portable import among
from scheduler.store.pruning.cuts import Cut
from scheduler.store.pruning.pruner import AnyRow, Pruner

#: Of a run that ended badly, these say whether it still counts as a failure.
_OF_FAILURES = ("run.failed", "run.lost", "run.cancelled", "run.accepted")

_EVENT, _REQUEST = t.events.c, t.requests.c


def runs_in(pruner: Pruner, cut: Cut, backlogs: Iterable[Backlog]) -> set[int]:
    query = select(_EVENT.id, _EVENT.run_id).where(_EVENT.id <= cut.last_event)
    pages = (
        page
        for backlog in backlogs
        for page in pruner.pages(query.where(backlog.condition), _EVENT.id)
    )
    return {row.run_id for page in pages for row in page if row.run_id}


def sweep_requests(pruner: Pruner, cut: Cut) -> set[int]:
    """Returns the runs that count towards those that stay."""
    run, counted = t.runs.c, set()
    query = select(*_REQUEST["id", "request", "answered_at"]).where(_REQUEST.id <= cut.last_event)
    for page in pruner.pages(query, _REQUEST.id):
        old = []
        for row in page:
            if row.answered_at is not None and row.answered_at < cut.at:
                old.append(row)
            elif (after := row.request.after_run_id) is not None:
                its = (
                    among(run.job_id, row.request.job_ids),
                    run.id.between(after + 1, cut.last_run),
                )
                counted |= {id_ for (id_,) in pruner.rows(select(run.id).where(*its))}
        pruner.remove(t.requests, old)
    return counted


def sweep(
    pruner: Pruner,
    cut: Cut,
    backlogs: Iterable[Backlog],
    owed: Collection[int],
    kept: Collection[int],
) -> None:
    """`owed` are the runs in the backlogs, and `kept` are all the old runs that stay."""

    def stays(event: AnyRow) -> bool:
        is_of_failure = event.kind in _OF_FAILURES and event.run_id in kept
        is_needed = event.is_owed or event.run_id in owed
        return bool(event.at >= cut.at or is_of_failure or is_needed)

    is_owed = or_(false(), *(backlog.condition for backlog in backlogs)).label("is_owed")
    # Whoever follows the events is sure to find the newest.
    last = min(cut.last_event, pruner.store.counters().last_event - 1)
    # Those about names stay for good, like the definitions.
    query = select(*_EVENT["id", "at", "kind", "run_id"], is_owed).where(text(f"NOT {t.NAMING}"))
    for page in pruner.pages(query.where(_EVENT.id <= last), _EVENT.id):
        pruner.remove(t.events, [event for event in page if not stays(event)])
