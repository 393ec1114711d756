"""Which old events and requests go, and the runs that these still call for."""

from collections.abc import Collection, Iterable

from sqlalchemy import false, or_, select, text

from scheduler.store import tables as t
from scheduler.store.cursors import Post
from scheduler.store.portable import among
from scheduler.store.pruning.broom import AnyRow, Broom
from scheduler.store.pruning.cuts import Cut

#: Of a run that ended badly, these say whether it still counts as a failure.
_OF_FAILURES = ("run.failed", "run.lost", "run.cancelled", "run.accepted")

_EVENT, _REQUEST = t.events.c, t.requests.c


def runs_in(broom: Broom, cut: Cut, posts: Iterable[Post]) -> set[int]:
    query = select(_EVENT.id, _EVENT.run_id).where(_EVENT.id <= cut.last_event)
    pages = (page for post in posts for page in broom.pages(query.where(post.condition), _EVENT.id))
    return {row.run_id for page in pages for row in page if row.run_id}


def sweep_requests(broom: Broom, cut: Cut) -> set[int]:
    """Returns the runs that count towards those that stay."""
    run, counted = t.runs.c, set()
    query = select(*_REQUEST["id", "request", "answered_at"]).where(_REQUEST.id <= cut.last_event)
    for page in broom.pages(query, _REQUEST.id):
        old = []
        for row in page:
            if row.answered_at is not None and row.answered_at < cut.at:
                old.append(row)
            elif (after := row.request.after_run_id) is not None:
                its = (
                    among(run.job_id, row.request.job_ids),
                    run.id.between(after + 1, cut.last_run),
                )
                counted |= {id_ for (id_,) in broom.rows(select(run.id).where(*its))}
        broom.remove(t.requests, old)
    return counted


def sweep(
    broom: Broom, cut: Cut, posts: Iterable[Post], owed: Collection[int], kept: Collection[int]
) -> None:
    """`owed` are the runs in the posts, and `kept` are all the old runs that stay."""

    def stays(event: AnyRow) -> bool:
        is_of_failure = event.kind in _OF_FAILURES and event.run_id in kept
        is_needed = event.is_owed or event.run_id in owed
        return bool(event.at >= cut.at or is_of_failure or is_needed)

    is_owed = or_(false(), *(post.condition for post in posts)).label("is_owed")
    # Whoever follows the events is sure to find the newest.
    last = min(cut.last_event, broom.store.counters().last_event - 1)
    # Those about names stay for good, like the definitions.
    query = select(*_EVENT["id", "at", "kind", "run_id"], is_owed).where(text(f"NOT {t.NAMING}"))
    for page in broom.pages(query.where(_EVENT.id <= last), _EVENT.id):
        broom.remove(t.events, [event for event in page if not stays(event)])
