"""Carrying out an order, inside the child process."""

from collections.abc import Iterator

from scheduler.catalog.checks.protocol import Begun, Ended, Order
from scheduler.core.checks import Verdict


def carry_out(order: Order) -> Iterator[Begun | Ended]:
    for i, inspection in enumerate(order.inspections):
        for j in range(len(inspection.checks)):
            yield Ended((i, j), Verdict("error", "its rule is not known"))
