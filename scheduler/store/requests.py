"""Stored requests and their answers."""

from sqlalchemy import Connection, insert, select

from scheduler.core.requests import Answer, Request, Wish
from scheduler.store import tables as t
from scheduler.store.database import Transaction


def add(tx: Transaction, wish: Wish, words: str) -> int:
    request_id = tx.event("request.made", words)
    request = Request(request_id, wish, f"{words} by {tx.author}", tx.now)
    tx.connection.execute(insert(t.requests), {"id": request_id, "request": request})
    return request_id


def unanswered(connection: Connection, after_id: int = 0) -> list[Request]:
    query = select(t.requests.c.request).where(
        t.requests.c.answer.is_(None), t.requests.c.id > after_id
    )
    return list(connection.scalars(query.order_by(t.requests.c.id)))


def get(connection: Connection, request_id: int) -> Request:
    query = select(t.requests.c.request).where(t.requests.c.id == request_id)
    request: Request = connection.execute(query).scalar_one()
    return request


def answer_to(connection: Connection, request_id: int) -> Answer | None:
    answer: Answer | None = connection.scalar(
        select(t.requests.c.answer).where(t.requests.c.id == request_id)
    )
    return answer
