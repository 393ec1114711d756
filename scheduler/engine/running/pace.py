"""Launching ahead, for pipelines of very short commands.

Committing before each launch costs about as much as a 2 ms command, and leaves its slot idle
meanwhile. While commands are that quick, more runs than there are slots are recorded at
once and wait at the keeper. One that gets no slot in time is handed back, and is queued again.
"""

from collections import deque

#: How much work may wait at the keeper, and so how long a more urgent task can be passed over.
HORIZON_S = 0.1
#: For commands slower than this, a commit each is no burden.
QUICK_S = 0.025
_MOST_AHEAD_PER_SLOT = 16
_RUNS_TO_JUDGE_BY = 16


class Pace:
    def __init__(self, slots: int) -> None:
        self._slots = slots
        self._durations_s: deque[float] = deque(maxlen=_RUNS_TO_JUDGE_BY)

    def note(self, duration_s: float | None) -> None:
        """None stands for a run that was handed back."""
        if duration_s is None or duration_s > HORIZON_S:
            self._durations_s.clear()
        else:
            self._durations_s.append(duration_s)

    @property
    def ahead(self) -> int:
        """How many runs to record beyond the slots."""
        if len(self._durations_s) < _RUNS_TO_JUDGE_BY or self._typical_s > QUICK_S:
            return 0
        return self._slots * min(_MOST_AHEAD_PER_SLOT, int(HORIZON_S / self._typical_s))

    def lull_s(self, launched: int) -> float:
        """How long exits may be left to gather, so that one commit serves many, idling no slot."""
        waiting = launched - self._slots
        return waiting / 2 * self._typical_s / self._slots if waiting > 0 and self.ahead else 0

    @property
    def _typical_s(self) -> float:
        return max(sum(self._durations_s) / len(self._durations_s), 1e-4)
