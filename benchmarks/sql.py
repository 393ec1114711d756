"""Table lineage beside that of sqllineage and openlineage-sql, on the tests' corpus.

RIVALS_PYTHON names a Python that has those two, if this one does not.
"""

import json
import os
import re
import statistics
import subprocess
import sys
import time
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from benchmarks.report import Remark, Row
from benchmarks.sql_corpus import Case, cases
from benchmarks.sql_rivals import Tables
from benchmarks.tools import BenchmarkError
from scheduler.lineage.sql.scripts import read_script
from scheduler.lineage.sql.statements import split

RIVALS = ("sqllineage", "openlineage-sql")
#: How many times faster than sqllineage.
TARGET = 20


class Trial(NamedTuple):
    tool: str
    #: For each case, its tables unless the tool failed, and the CPU seconds.
    answers: list[tuple[Tables | None, float]]


def sql(repeat: int, _slots: int) -> Iterator[object]:
    corpus = [case for case in cases() if not case.has_problem]
    ours = [_own_trial(corpus) for _ in range(repeat)]
    yield _exactness(ours[0], corpus)
    for rival in RIVALS:
        theirs = [trial for _ in range(repeat) if (trial := _rival_trial(rival, corpus))]
        if not theirs:
            yield Remark(f"Skipped {rival}: install it, or set RIVALS_PYTHON to a Python with it")
            continue
        yield _exactness(theirs[0], corpus)
        read = [index for index, (tables, _) in enumerate(theirs[0].answers) if tables]
        own_s, rival_s = _seconds(ours, read), _seconds(theirs, read)
        target = f", target {TARGET}" if rival == "sqllineage" else ""
        yield Row(
            f"The {len(read)} cases that {rival} answers, in {rival_s:.2f} s "
            f"({rival_s / own_s:.2f} times as long{target})",
            own_s,
        )


def _own_trial(corpus: list[Case]) -> Trial:
    # Loading a dialect is not timed.
    for dialect in {case.dialect for case in corpus}:
        read_script("INSERT INTO t SELECT a FROM s", dialect, columns=False)
    trial = Trial("sched", [])
    for case in corpus:
        started = time.process_time()
        script = read_script(case.sql, case.dialect, columns=False)
        seconds = time.process_time() - started
        tables = [each.name for each in script.inputs], [each.name for each in script.outputs]
        trial.answers.append((None if script.problems else tables, seconds))
    return trial


def _rival_trial(tool: str, corpus: list[Case]) -> Trial | None:
    """None if it is not installed."""
    python = os.environ.get("RIVALS_PYTHON", sys.executable)
    command = [python, "-I", str(Path(__file__).with_name("sql_rivals.py")), tool]
    given = json.dumps([(case.sql, case.dialect) for case in corpus])
    try:
        result = subprocess.run(command, input=given, capture_output=True, text=True)
    except OSError as error:
        raise BenchmarkError(f"RIVALS_PYTHON cannot be run: {error}") from None
    if "PackageNotFoundError" in result.stderr:
        return None
    if result.returncode:
        raise BenchmarkError(f"{tool} failed:\n{result.stderr[-2000:]}")
    version, answers = json.loads(result.stdout)
    return Trial(f"{tool} {version}", answers)


def _seconds(trials: list[Trial], chosen: list[int]) -> float:
    return statistics.median(sum(trial.answers[index][1] for index in chosen) for trial in trials)


def _exactness(trial: Trial, corpus: list[Case]) -> Remark:
    marks = [
        (_is_exact(tables, case), _is_plain(case))
        for (tables, _), case in zip(trial.answers, corpus, strict=True)
    ]
    overall = _share([is_exact for is_exact, _ in marks])
    plain = _share([is_exact for is_exact, is_plain in marks if is_plain])
    return Remark(f"{trial.tool}: exact on {overall}; one statement and no files, {plain}")


def _is_exact(tables: Tables | None, case: Case) -> bool:
    expected = [_spelled(each.name for each in side) for side in (case.inputs, case.outputs)]
    return tables is not None and [_spelled(side) for side in tables] == expected


def _is_plain(case: Case) -> bool:
    """The tools' conventions for temporary tables, USE and paths do not come into these."""
    has_files = any(each.is_location for each in case.inputs | case.outputs)
    return not has_files and len(split(case.sql, case.dialect)) == 1


def _spelled(names: Iterable[str]) -> set[str]:
    """Case and quotes count against no tool."""
    return {re.sub(r"""^<default>\.|["'`\[\]]""", "", name.lower()) for name in names}


def _share(marks: list[bool]) -> str:
    return f"{sum(marks)} of {len(marks)} ({sum(marks) / len(marks):.1%})"
