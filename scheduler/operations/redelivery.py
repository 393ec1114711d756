"""What follows a failed delivery, of a notification and of an OpenLineage event alike."""

from collections.abc import Callable
from typing import Literal

from scheduler.core.retries import backoff_s

#: The first pause after a failure, which doubles up to the second.
BACKOFF_S = (0.5, 60.0)
#: After so many failures in a row, it is doubted that the receiver is at fault.
FAILURES_BEFORE_DOUBT = 10

Culprit = Literal["receiver", "item", "neither"]


def pause_s(failures: int) -> float:
    first_s, longest_s = BACKOFF_S
    return backoff_s(first_s, failures, longest_s)


def culprit(
    earlier_failures: int, send_next: Callable[[], bool], send_again: Callable[[], bool]
) -> Culprit:
    """Why the first item in a queue has just failed. Each call says whether its item was taken.

    An item is given up only if it fails right after the next one went through. So an outage loses
    nothing, and one bad item does not hold up the rest for ever.
    """
    if earlier_failures < FAILURES_BEFORE_DOUBT or not send_next():
        return "receiver"
    return "neither" if send_again() else "item"
