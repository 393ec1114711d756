"""What a line of a log says: its text without the terminal's codes, and how serious it is."""

import re
from collections.abc import Iterator
from typing import Literal

Level = Literal["info", "warning", "error"]

_ESCAPE = re.compile(
    rb"\x1b(?:\[[0-?]*[ -/]*[@-~]?|[\]PX^_][^\x07\x1b\n]*(?:\x07|\x1b\\)?|[ -/]*[0-~]?)"
)
_STYLE = re.compile(rb"\x1b\[[0-9;:]*m")
_RESETS = (b"\x1b[0m", b"\x1b[m")
_MOST_CARRIED = 32
_MOST_COMMON_STYLES = 6

_RED = re.compile(rb"\x1b\[(?:0?\d;)*[39]1(?:;\d\d?)*m(?:\x1b\[(?:1m|K)| )*[^\s\x1b]")
_TRACEBACK = "Traceback (most recent call last)"
#: A logger's own word for the level settles it, and the first one in a line is the logger's.
_DECLARED = re.compile(
    r"(?<![\w/.-])(?:ERROR|FATAL|CRITICAL|SEVERE|PANIC|WARN|WARNING|INFO|DEBUG)(?![\w/=]|\.\w)"
    r"|(?i:(?:\b(?:level|severity|levelname)\"?[=:] ?\"?|\[)"
    r"(?:error|fatal|critical|panic|warn|warning|info|debug)(?=[\]\"\s]|$))"
)
_ERROR = re.compile(
    r"(?:^|: |\] )\s*(?i:error|fatal|panic)(?:\[\w+\])?:(?! *(?:0|none|null)\b)"
    r"|^(?:Caused by: |[\w ]{1,30} (?=Error: ))?[\w.$]{0,120}(?:Error|Exception)(?::(?! *0$)|$)"
    r"|^[\w.]{1,80}\.(?:errors?|exceptions?)\.[A-Z]\w*: |^Exception in thread "
    r"|^Traceback \(most recent|\bFAILED\b(?![:=] ?0)|\bpanicked at "
    r"|: (?:command )?not found$|No such file or directory|Permission denied|Segmentation fault"
)
_WARNING = re.compile(r"(?:^|: |\] )\s*(?i:warning):(?! *0\b)|\wWarning: ")
#: Every line that is an error or a warning has one of these, in lower case.
_ERROR_CLUES = (
    *(b"error", b"fatal", b"critical", b"severe", b"panic", b"exception", b"traceback"),
    *(b"failed", b"not found", b"no such file", b"denied", b"segmentation"),
    *(b"31m", b"91m", b"31;", b"91;"),
)
_CLUES = {"error": _ERROR_CLUES, "warning": (b"warn",)}
_JUDGED_BYTES = 1000


def without_escapes(data: bytes) -> bytes:
    # A log has few different colours, and replacing each is far quicker than the pattern.
    for _ in range(_MOST_COMMON_STYLES):
        if not (style := _STYLE.search(data)):
            break
        data = data.replace(style[0], b"")
    return _ESCAPE.sub(b"", data) if b"\x1b" in data else data


def as_shown(line: bytes) -> str:
    """Without codes, and of a progress bar only the last drawing."""
    return without_escapes(line).rstrip(b"\r\n").rpartition(b"\r")[2].decode(errors="replace")


def style_after(data: bytes) -> str:
    """The codes that are still in effect after these bytes."""
    reset = max(0, *(data.rfind(code) for code in _RESETS))
    codes = [code for code in _STYLE.findall(data, reset) if code not in _RESETS]
    return b"".join(codes[-_MOST_CARRIED:]).decode()


def level_of(line: bytes) -> Level:
    line = line.rstrip(b"\r\n").rpartition(b"\r")[2][:_JUDGED_BYTES]
    text = as_shown(line)
    if declared := _DECLARED.search(text):
        word = declared[0].lower()
        if word.endswith(("info", "debug")):
            return "info"
        return "warning" if "warn" in word else "error"
    if _WARNING.search(text):
        return "warning"
    return "error" if _ERROR.search(text) or _RED.search(line) else "info"


def is_heading(line: bytes) -> bool:
    """Whether it only announces an error, which a later line names."""
    return _TRACEBACK in as_shown(line)


def suspects(data: bytes, level: Level) -> Iterator[int]:
    """A place in each line that may be of this level. Far quicker than judging every line."""
    lowered = data.lower()
    for clue in _CLUES[level]:
        place = len(data)
        while (place := lowered.rfind(clue, 0, place)) >= 0:
            yield place
