"""Stored requests and their answers."""

from sqlalchemy import Connection, insert, select

from scheduler.core.errors import NotFoundError
from scheduler.core.requests import Answer, Backfill, Request, Wish
from scheduler.store import tables as t
from scheduler.store.database import Transaction
from scheduler.store.portable import among


def add(tx: Transaction, wish: Wish, words: str) -> int:
    request_id = tx.event("request.made", words)
    request = Request(request_id, wish, f"{words} by {tx.author}", tx.now, author=tx.author or "")
    tx.connection.execute(insert(t.requests), {"id": request_id, "request": request})
    return request_id


def unanswered(connection: Connection, after_id: int = 0) -> list[Request]:
    query = select(t.requests.c.request).where(
        t.requests.c.answer.is_(None), t.requests.c.id > after_id
    )
    return list(connection.scalars(query.order_by(t.requests.c.id)))


def find(connection: Connection, request_id: int) -> tuple[Request | None, Answer | None]:
    query = select(*t.requests.c["request", "answer"]).where(t.requests.c.id == request_id)
    row = connection.execute(query).first()
    return (row.request, row.answer) if row else (None, None)


def run_ids_for(connection: Connection, request: Request, limit: int) -> list[int]:
    """The runs of its jobs while it was open."""
    if request.after_run_id is None:
        return []
    run = t.runs.c
    query = select(run.id).where(run.id > request.after_run_id, among(run.job_id, request.job_ids))
    if request.until_run_id is not None:
        query = query.where(run.id <= request.until_run_id)
    if isinstance(request.wish, Backfill):
        # Fresh data runs the same jobs meanwhile.
        query = query.where(run.cause.contains(request.summary, autoescape=True))
    return list(connection.scalars(query.order_by(run.id).limit(limit)))


def answer_to(connection: Connection, request_id: int) -> Answer | None:
    query = select(t.requests.c.answer).where(t.requests.c.id == request_id)
    if not (row := connection.execute(query).first()):
        raise NotFoundError(
            f"request {request_id} was answered, and has been pruned since. See `sched status`."
        )
    answer: Answer | None = row.answer
    return answer
