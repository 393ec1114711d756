"""A result on its way to the leader. Machines' clocks may disagree, so its times travel as ages."""

import json
import time

from scheduler.execution.protocol import Exit


def write(result: Exit) -> str:
    return json.dumps(_shifted(result, -time.time())._asdict())


def read(text: str, age_s: float) -> Exit:
    return _shifted(Exit.from_fields(json.loads(text)), time.time() - max(age_s, 0))


def as_of_now(result: Exit) -> Exit:
    """For one of which only the length is known."""
    return _shifted(result, time.time() - result.ended_at)


def _shifted(result: Exit, by_s: float) -> Exit:
    started_at = None if result.started_at is None else result.started_at + by_s
    return result._replace(started_at=started_at, ended_at=result.ended_at + by_s)
