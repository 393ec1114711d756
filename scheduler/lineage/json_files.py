"""Taking a file of JSON apart into its records, without holding more than a few of them."""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain
from typing import TextIO

from scheduler.core.units import format_size
from scheduler.lineage.inputs import too_large

#: An array, or an object whose first line is followed by one of its keys.
_DOCUMENT = re.compile(r'\s*(\[|\{[^\n]*\n\s*")')
_BETWEEN = re.compile(r"[\s\[\],]*")

#: Told the line and the error of what is passed over.
Complain = Callable[[int, str], None]


def head_of(stream: TextIO, most_lines: int, limit: int) -> list[str]:
    """The first lines, by which to tell a file's form. One that is over the limit ends them."""
    head: list[str] = []
    while len(head) < most_lines and (line := stream.readline(limit + 1)):
        head.append(line)
        if len(line) > limit:
            break
    return head


def lines_of(head: Sequence[str], stream: TextIO, limit: int) -> Iterator[str]:
    """The head and the rest. A line that is over the limit comes in parts."""
    return chain(head, iter(partial(stream.readline, limit + 1), ""))


def records(
    head: Sequence[str], stream: TextIO, limit: int, complain: Complain
) -> Iterator[tuple[int, str]]:
    """The text of each, with its first line: from JSON Lines, an array, or objects in a row."""
    if _DOCUMENT.match(start := "".join(head)):
        return _of_document(start, stream, limit, complain)
    return _of_lines(lines_of(head, stream, limit), limit, complain)


def _of_lines(lines: Iterator[str], limit: int, complain: Complain) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(lines, 1):
        if len(line) > limit:
            complain(number, str(too_large("the line", limit, "Leave out its largest parts.")))
            while line and not line.endswith("\n"):
                line = next(lines, "")
        # Files that were joined may each bring a byte order mark.
        elif text := line.lstrip("\ufeff").strip():
            yield number, text


def _of_document(
    text: str, stream: TextIO, limit: int, complain: Complain
) -> Iterator[tuple[int, str]]:
    """The decoder is asked only where a value ends."""
    decoder, position, line, has_more = json.JSONDecoder(), 0, 1, True
    while has_more or position < len(text):
        if has_more and len(text) - position < limit:
            more = stream.read(limit)
            text, position, has_more = text[position:] + more, 0, bool(more)
            continue
        between = _BETWEEN.match(text, position)
        assert between
        end = between.end()
        if end == position:
            try:
                end = decoder.raw_decode(text, position)[1]
            except (ValueError, RecursionError) as error:
                reason = getattr(error, "msg", "it nests too deeply")
                what = f"not JSON of at most {format_size(limit)} a record"
                complain(line, f"{what}: {reason}. The rest of the file is not read.")
                return
            yield line, text[position:end]
        line += text.count("\n", position, end)
        position = end
