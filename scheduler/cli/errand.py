"""The process that reaches a shared store for a run. `execution/errands.py` says how."""

import os
import sys
from collections.abc import Sequence
from itertools import takewhile

from scheduler.cli.main import sched
from scheduler.core.errors import RefusedError
from scheduler.execution.errands import Errand


def _carry_out(kind: str, *words: str) -> None:
    if kind == "sql-edit":
        from scheduler.operations.sql.edits import check_before_running

        check_before_running(int(words[0]), words[1])
    elif kind == "notify" or (kind == "import" and not _changes_definitions(words)):
        sched([kind, *words], prog_name="sched")
    else:
        raise RefusedError(
            "a run may notify, and import lineage or a catalog, but not define jobs or forget "
            "lineage. Give that command outside the job."
        )


def _changes_definitions(words: Sequence[str]) -> bool:
    flags = [word.partition("=")[0] for word in takewhile(lambda word: word != "--", words)]
    return "--cron" in flags or next(filter("--".__ne__, words), "") in ("crontab", "forget")


def _exit_code(words: Sequence[str]) -> int:
    try:
        _carry_out(*words)
    except RefusedError as refusal:
        print(refusal, file=sys.stderr)
        return 2
    except SystemExit as end:
        return end.code if isinstance(end.code, int) else 1
    return 0


if __name__ == "__main__":
    errand = Errand()
    errand.answer(_exit_code(errand.words))
    os._exit(0)
