"""When a run that has ended, or a check that could not run, is tried again."""

from scheduler.core.definitions import Job
from scheduler.core.records import Clearance, Outcome, Run

LONGEST_RETRY_DELAY_S = 3600
LONGEST_RESTART_DELAY_S = 60
#: Keeps a stream that dies at once from spinning.
SHORTEST_RESTART_DELAY_S = 0.1
FIRST_CHECK_DELAY_S = 5
LONGEST_CHECK_DELAY_S = 900
#: A clock that is set by less only makes something that much late.
SMALLEST_CLOCK_STEP_S = 1.0


def next_attempt(run: Run, outcome: Outcome) -> tuple[int, float | None]:
    """How many attempts have been used up, and when the next is due, if there is one."""
    job = run.definition.job
    if job.streaming:
        was_healthy = outcome.ended_at - run.started_at > LONGEST_RESTART_DELAY_S
        attempt = 0 if was_healthy else run.attempt
        first_s = max(job.retry_delay_s, SHORTEST_RESTART_DELAY_S)
        return attempt, outcome.ended_at + backoff_s(first_s, attempt, LONGEST_RESTART_DELAY_S)
    if outcome.ending in ("succeeded", "cancelled") or run.attempt > job.retries:
        return run.attempt, None
    delay_s = backoff_s(job.retry_delay_s, run.attempt, LONGEST_RETRY_DELAY_S)
    return run.attempt, outcome.ended_at + delay_s


def longest_wait_s(job: Job, attempt: int) -> float:
    """No retry lies further ahead than this, unless the clock has been set back."""
    return backoff_s(
        max(job.retry_delay_s, SHORTEST_RESTART_DELAY_S), attempt, LONGEST_RETRY_DELAY_S
    )


def next_check_at(clearance: Clearance) -> float:
    return clearance.at + backoff_s(FIRST_CHECK_DELAY_S, clearance.tries, LONGEST_CHECK_DELAY_S)


def backoff_s(first_s: float, attempt: int, longest_s: float) -> float:
    """The wait after this attempt, counted from 1. It doubles each time."""
    doublings = min(max(attempt - 1, 0), 32)
    return max(first_s, min(first_s * 2.0**doublings, longest_s))
