"""The messages that receivers are sent."""

from datetime import datetime
from typing import Literal

from msgspec import Struct


class Share(Struct, frozen=True):
    """One owner's part of what lies downstream."""

    owner: str | None
    count: int
    #: The first few.
    names: list[str]


class Message(Struct, frozen=True):
    #: The event that it tells of, by which a receiver can spot a repeat.
    id: int
    #: As a subscription names it.
    event: str
    at: datetime
    title: str
    reason: str = ""
    tone: Literal["bad", "good", "plain"] = "plain"
    job: str | None = None
    dataset: str | None = None
    partition: str | None = None
    run: int | None = None
    owner: str | None = None
    author: str | None = None
    #: The jobs that cannot run because of it.
    blocked: list[Share] = []
    #: The jobs and datasets that it may bear on.
    downstream: list[Share] = []
    remedy: str | None = None
    link: str | None = None
    #: Of a digest: how many messages it stands for, and the first of them.
    count: int = 1
    items: "list[Message]" = []

    @property
    def subject(self) -> str:
        return self.job or self.dataset or ""


class Streak(Struct, frozen=True, array_like=True):
    """How many messages on one topic a receiver has had in a row, and when the last went."""

    count: int
    last_at: float
