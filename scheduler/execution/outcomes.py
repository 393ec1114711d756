"""From the way a process ended to what that means for its run."""

import math
import re
import signal
from pathlib import Path

from scheduler.core.records import Ending, Figures, Outcome, Run
from scheduler.core.units import format_duration, printable
from scheduler.execution.logs.reader import Log
from scheduler.execution.logs.text import as_shown
from scheduler.execution.protocol import Exit

_LONGEST_QUOTE = 300
_DEATH = re.compile(r"exit code \d+|killed by signal \d+ \([^)]*\)")
_NUMBER = re.compile(r"-?(0|[1-9][0-9]{0,17})(\.[0-9]+)?([eE][+-]?[0-9]+)?")


def outcome_of(run: Run, exit_: Exit, state_dir: Path) -> Outcome:
    ending: Ending = "failed"
    error = exit_.error
    if exit_.ending == "exited" and exit_.exit_code == 0:
        ending = "succeeded"
    elif exit_.ending == "exited":
        error = _how_it_died(exit_) + _last_words(Log(state_dir, run.id))
    elif exit_.ending == "timeout":
        error = f"timed out after {format_duration(run.definition.job.timeout_s or 0)}"
    elif exit_.ending == "cancelled":
        ending, error = "cancelled", "cancelled"
    elif exit_.ending == "lost":
        ending = "lost"
    error = printable(error) if error else None
    figures = _figures(run, exit_)
    return Outcome(
        ending, exit_.ended_at, exit_.exit_code, error, figures, exit_.started_at, exit_.worker
    )


def without_last_words(error: str) -> str:
    """An error less the line of the log that it quotes."""
    return match[0] if (match := _DEATH.match(error)) else error


def _how_it_died(exit_: Exit) -> str:
    if exit_.signal is None:
        return f"exit code {exit_.exit_code}"
    return f"killed by signal {exit_.signal} ({signal.strsignal(exit_.signal)})"


def _last_words(log: Log) -> str:
    lines = [as_shown(line.encode()) for line in log.tail(5)]
    # A line that only points at a place in the one before says nothing by itself.
    said = [" ".join(line.split()) for line in lines if any(map(str.isalnum, line))]
    return f": {said[-1][:_LONGEST_QUOTE]}" if said else ""


def _figures(run: Run, exit_: Exit) -> Figures:
    """A command's own report may correct the bytes, but not what was measured of its process."""
    reported = {printable(key): _value(text) for key, text in exit_.report.items()}
    started_at = exit_.started_at or run.started_at
    figures = {"bytes_read": run.bytes_read, **reported} | {
        "duration_s": round(max(exit_.ended_at - started_at, 0), 4),
        "cpu_s": None if exit_.cpu_s is None else round(exit_.cpu_s, 4),
        "peak_memory_bytes": exit_.peak_memory_bytes,
    }
    return {key: value for key, value in figures.items() if value is not None}


def _value(text: str) -> int | float | str:
    if not (match := _NUMBER.fullmatch(text)) or not math.isfinite(float(text)):
        return printable(text)
    return float(text) if match[2] or match[3] else int(text)
