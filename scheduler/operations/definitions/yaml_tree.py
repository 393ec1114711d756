"""YAML as plain text values that remember their lines.

Every scalar stays the text that was typed, so `no`, `010` and `1.10` mean what the field that
reads them says, and not what YAML 1.1 would guess.
"""

import json
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import yaml

from scheduler.core.errors import RefusedError

MAX_FILE_BYTES = 64 * 2**20
MAX_DEPTH = 20

_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_NULLS = ("", "~", "null", "Null", "NULL")
_VARIABLE = re.compile(r"\$(\$?)\{\{[ \t]*([^{}\n]*?)[ \t]*\}\}")
#: Braces would be syntax inside `[...]`, so variables cross the parser as numbers between these.
_MARKED = re.compile("\U0010fffc([0-9]+)\U0010fffd")

#: Gives a variable's value from its name and place.
Fill = Callable[[str, str], str]


class Entries(dict[str, Any]):
    """A mapping, with the line of each key."""

    def __init__(self) -> None:
        super().__init__()
        self.lines: dict[str, int] = {}


def read_documents(path: Path, label: str, fill: Fill) -> list[Any]:
    """`label` names the file in messages."""
    return documents_in(read_text(path, label), label, fill)


def documents_in(text: str, label: str, fill: Fill) -> list[Any]:
    found: list[re.Match[str]] = []

    def mark(match: re.Match[str]) -> str:
        found.append(match)
        return f"\U0010fffc{len(found) - 1}\U0010fffd"

    text = _VARIABLE.sub(mark, text)
    try:
        return _Builder(yaml.parse(text, _LOADER), label, fill, found).documents()
    except yaml.MarkedYAMLError as error:
        line = f":{error.problem_mark.line + 1}" if error.problem_mark else ""
        begun = error.context_mark
        context = f" ({error.context} from line {begun.line + 1})" if begun else ""
        raise RefusedError(
            f"{label}{line}: this is not valid YAML: {error.problem}{context}. "
            "Indent with spaces, and put quotes around text that has : # * [ or { in it."
        ) from None
    except yaml.YAMLError as error:
        reason = str(error).splitlines()[0]
        raise RefusedError(f"{label}: this is not text: {reason}. Save it as UTF-8.") from None


def escape_variables(text: str) -> str:
    """Text that `read_documents` gives back as it is."""
    return _VARIABLE.sub(lambda match: f"${match[0]}", text)


def read_text(path: Path, label: str) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
        if len(data) > MAX_FILE_BYTES:
            raise RefusedError(f"{label}: the file is over 64 MB. Split it into several.")
        # YAML has JSON's rule for telling UTF-8, UTF-16 and UTF-32 apart.
        return data.decode(json.detect_encoding(data))
    except OSError as error:
        raise RefusedError(f"{label}: {error.strerror}. Check the path.") from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise RefusedError(f"{label}:{line}: the text is not UTF-8. Save it as UTF-8.") from None


class _Builder:
    def __init__(
        self, events: Iterator[Any], label: str, fill: Fill, variables: list[re.Match[str]]
    ) -> None:
        self._events = events
        self._label = label
        self._fill = fill
        self._variables = variables
        self._anchors: dict[str, Any] = {}

    def documents(self) -> list[Any]:
        return [
            self._value(next(self._events), 0)
            for event in self._events
            if isinstance(event, yaml.DocumentStartEvent)
        ]

    def _value(self, event: Any, depth: int) -> Any:
        value: Any
        if isinstance(event, yaml.ScalarEvent):
            is_null = not event.style and event.value in _NULLS
            value = None if is_null else self._text(event)
        elif isinstance(event, yaml.AliasEvent):
            if event.anchor not in self._anchors:
                raise self._refusal(event, f"*{event.anchor} is no anchor. Put quotes around it.")
            return self._anchors[event.anchor]
        elif depth >= MAX_DEPTH:
            raise self._refusal(event, f"it nests over {MAX_DEPTH} levels deep. Flatten it.")
        elif isinstance(event, yaml.SequenceStartEvent):
            items = ((e, self._value(e, depth + 1)) for e in self._until(yaml.SequenceEndEvent))
            # A list has no use for nothing, so `null` is a word there, as in [echo, null].
            value = [
                each.value if item is None else item
                for each, item in items
                if item is not None or (isinstance(each, yaml.ScalarEvent) and each.value)
            ]
        else:
            value = self._mapping(depth + 1)
        if event.tag and not event.tag.startswith("tag:yaml.org"):
            raise self._refusal(event, f"{event.tag} is read as a YAML tag. Put quotes around it.")
        if event.anchor:
            self._anchors[event.anchor] = value
        return value

    def _mapping(self, depth: int) -> Entries:
        entries, merged = Entries(), []
        for event in self._until(yaml.MappingEndEvent):
            if not isinstance(event, yaml.ScalarEvent):
                raise self._refusal(event, "a key has to be text. Put quotes around it.")
            key, value = self._text(event), self._value(next(self._events), depth)
            if key == "<<":
                merged += value if isinstance(value, list) else [value]
                if not all(isinstance(other, Entries) for other in merged):
                    raise self._refusal(event, "<< takes mappings. Give it one, like *common.")
            elif key in entries:
                first = entries.lines[key]
                raise self._refusal(event, f'"{key}" is already given on line {first}. Keep one.')
            else:
                entries[key], entries.lines[key] = value, _line(event)
        for other in merged:
            for key in (key for key in other if key not in entries):
                entries[key], entries.lines[key] = other[key], other.lines[key]
        return entries

    def _text(self, event: yaml.ScalarEvent) -> str:
        def value(marked: re.Match[str]) -> str:
            if int(marked[1]) >= len(self._variables):
                return marked[0]
            variable = self._variables[int(marked[1])]
            place = f"{self._label}:{_line(event)}"
            return variable[0][1:] if variable[1] else self._fill(variable[2], place)

        return _MARKED.sub(value, event.value) if self._variables else event.value

    def _until(self, end: type[yaml.Event]) -> Iterator[Any]:
        while not isinstance(event := next(self._events), end):
            yield event

    def _refusal(self, event: Any, problem: str) -> RefusedError:
        return RefusedError(f"{self._label}:{_line(event)}: {problem}")


def _line(event: Any) -> int:
    return int(event.start_mark.line) + 1
