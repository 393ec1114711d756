"""What cron makes of a line's command, and what a person would call it."""

import posixpath
import re
import shlex
from collections.abc import Container, Sequence
from itertools import chain, count

from scheduler.core.definitions import job_name
from scheduler.core.errors import RefusedError
from scheduler.core.shell import commands_in

CRON_SHELL = "/bin/sh"
CRON_PATH = "/usr/bin:/bin"

_MAX_NAME_LENGTH = 40
_UP_TO_PERCENT = re.compile(r"((?:[^\\%]|\\.?)*)%?(.*)")
_INTERPRETER = re.compile(r"(ba|da|k|z)?sh|(python|php|perl|ruby)[\d.]*|node|java|Rscript")
_SCRIPT_SUFFIX = re.compile(r"\.(sh|bash|py|php|pl|rb|js|jar|R)$")
#: Commands that only set the scene for the one that matters.
_PREPARATION = re.compile(r"cd|test|\[|\.|source|export|set|umask|ulimit|sleep|mkdir|command|for")
#: Words in front of the program: wrappers and their arguments, keywords and assignments.
_LEAD_IN = re.compile(
    r"nice|ionice|nohup|env|exec|time|timeout|flock|sudo|chronic|run-parts"
    r"|if|then|else|fi|do|done|[!{}()]|-.*|\d[\d.]*[smhd]?|.*\.(lock|lck|pid)|\w+=.*",
    re.DOTALL,
)


def shell_and_command(written: str, shell: str) -> tuple[str, str]:
    """A job's fields that run a line as cron does: text after the first % is standard input."""
    command, standard_input = _split_at_percent(written)
    if not standard_input:
        return shlex.quote(shell), command
    # A shell of its own, so that this holds for any SHELL and the command cannot touch the text.
    feed = shlex.join(["printf", "%s", standard_input])
    return CRON_SHELL, f"{feed} | {shlex.join([shell, '-c', command])}"


def has_unescaped_date_format(written: str) -> bool:
    """The classic mistake: in `date +%F`, the % ends the command."""
    command, standard_input = _split_at_percent(written)
    return bool(standard_input and re.search(r"""\bdate\b.*\+["']?$""", command))


def name_for(written: str, taken: Container[str]) -> str:
    """A free name, after the script or program that does the work."""
    program = _main_program(_split_at_percent(written)[0])
    stem = re.sub(r"[^\w.]+", "-", _SCRIPT_SUFFIX.sub("", program))[:_MAX_NAME_LENGTH]
    base = job_name(stem.strip("-.") or "cron-job")
    return next(n for n in chain([base], (f"{base}-{i}" for i in count(2))) if n not in taken)


def is_interpreter(program: str) -> bool:
    return bool(_INTERPRETER.fullmatch(program))


def is_preparation(word: str) -> bool:
    return bool(_PREPARATION.fullmatch(word))


def _split_at_percent(written: str) -> tuple[str, str]:
    parts = _UP_TO_PERCENT.fullmatch(written)
    assert parts
    # Debian's cron also halves a doubled backslash, but only in the command.
    command = re.sub(r"\\([%\\])", r"\1", parts[1])
    if not command.strip():
        raise RefusedError("there is no command before the %. Write \\% for a percent sign.")
    text = re.sub(r"(?<!\\)%", "\n", parts[2]).replace("\\%", "%")
    return command, text if not text or text.endswith("\n") else f"{text}\n"


def _main_program(command: str) -> str:
    return next(filter(None, (_program_in(each.words) for each in commands_in(command))), "")


def _program_in(words: Sequence[str]) -> str:
    interpreter = ""
    for previous, word in zip(["", *words], words, strict=False):
        program = posixpath.basename(word.rstrip("/"))
        if interpreter.endswith("sh") and re.fullmatch(r"-[a-z]*c", previous):
            return _main_program(word)
        if interpreter and not interpreter.endswith("sh") and previous in ("-c", "-e", "-r"):
            break  # code, not the name of a script
        is_user = previous == "-u" and not interpreter
        if is_user or _LEAD_IN.fullmatch(word) or _LEAD_IN.fullmatch(program):
            continue
        if not is_interpreter(program):
            return "" if _PREPARATION.fullmatch(program) else program
        interpreter = program
    return interpreter
