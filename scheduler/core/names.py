"""Dataset names: one parser, one canonical spelling, and which names share data."""

import posixpath
import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from scheduler.core.errors import RefusedError

MAX_NAME_LENGTH = 4096

_URI = re.compile(r"([A-Za-z][A-Za-z0-9+.-]*)://([^/]*)(.*)")
_TOKEN = re.compile(r"\{\{|\}\}|\{\*\}|\*+|\{[^{}]*\}|[{}]|[^{}*]+")
_SPECIAL = re.compile(r"[{}*]")
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f\ud800-\udfff]")
_ESCAPES = {"{": "{{", "}": "}}", "*": "{*}"}
_UNESCAPES = {escaped: plain for plain, escaped in _ESCAPES.items()}


class Kind(StrEnum):
    FILE = "file"
    FOLDER = "folder"
    GLOB = "glob"
    URI = "uri"


@dataclass(frozen=True, slots=True)
class Wildcard:
    """A path segment with `*` in it, as the plain text around the stars."""

    parts: tuple[str, ...]

    def __str__(self) -> str:
        return "*".join(self.parts)

    def matches(self, text: str) -> bool:
        first, *middle, last = self.parts
        position, end = len(first), len(text) - len(last)
        if position > end or not text.startswith(first) or not text.endswith(last):
            return False
        for part in middle:
            if (start := text.find(part, position, end)) < 0:
                return False
            position = start + len(part)
        return True

    def meets(self, other: "Wildcard") -> bool:
        """Whether some text matches both. The stars can absorb all but the two ends."""
        start, longer_start = sorted((self.parts[0], other.parts[0]), key=len)
        end, longer_end = sorted((self.parts[-1], other.parts[-1]), key=len)
        return longer_start.startswith(start) and longer_end.endswith(end)


#: `**`: any number of segments.
ANY_DEPTH = Wildcard(("", "", ""))

Segment = str | Wildcard


@dataclass(frozen=True, slots=True)
class Name:
    #: The canonical spelling. Paths inside the workspace are relative to it.
    text: str
    kind: Kind
    #: The plain segments that lead, from "" for the file system or from `scheme://authority`.
    base: tuple[str, ...]
    #: The segments from the first wildcard on. A folder ends in `**`.
    pattern: tuple[Segment, ...]

    @property
    def is_local(self) -> bool:
        return self.kind is not Kind.URI

    @property
    def base_path(self) -> str:
        return "/".join(self.base) or "/"

    @property
    def location(self) -> str:
        """What a command is given: an absolute path or pattern, or the URI."""
        if self.kind is Kind.GLOB:
            return "/".join([*self.base, *map(str, self.pattern)])
        return self.base_path if self.is_local else self.text

    def member_path(self, member: str) -> str:
        """Where one of its files is. A single file is its own member, named ""."""
        return f"{'/'.join(self.base)}/{member}" if member else self.base_path

    def moved_to(self, base_path: str) -> "Name":
        """The same name, under the path that its symlinks lead to."""
        return Name(self.text, self.kind, split(base_path), self.pattern)

    def overlaps(self, other: "Name") -> bool:
        """Whether one equals, contains, lies within or matches the other."""
        outer, inner = (self, other) if len(self.base) <= len(other.base) else (other, self)
        depth = len(outer.base)
        if inner.base[:depth] != outer.base:
            return False
        if not outer.pattern or (not inner.pattern and len(inner.base) == depth):
            return True  # a plain name may turn out to be a folder
        return outer.takes(inner.base[depth:]) or _can_match_alike(
            outer.pattern, (*inner.base[depth:], *inner.pattern)
        )

    def contains(self, other: "Name") -> bool:
        """Whether all of `other` is certainly part of this."""
        depth = len(self.base)
        if other.base[:depth] != self.base:
            return False
        return self.kind is not Kind.GLOB or self == other or self.takes(other.base[depth:])

    def takes(self, segments: Sequence[str]) -> bool:
        """Whether the path at `segments` below the base, or a folder above it, matches."""
        positions = self.start()
        for segment in segments:
            positions = self.advance(positions, segment)
        return len(self.pattern) in positions

    def start(self) -> frozenset[int]:
        """The positions in the pattern at which a walk from the base begins."""
        return _skipping_any_depth(self.pattern, {0})

    def advance(self, positions: frozenset[int], segment: str) -> frozenset[int]:
        """The positions after one more segment. None left: nothing below can match."""
        if len(self.pattern) in positions:
            return positions
        reached = {
            position + (self.pattern[position] is not ANY_DEPTH)
            for position in positions
            if _segments_meet(self.pattern[position], segment)
        }
        return _skipping_any_depth(self.pattern, reached)


def split(path: str) -> tuple[str, ...]:
    """The segments of an absolute path."""
    return tuple(path.rstrip("/").split("/"))


def found(segments: tuple[str, ...], *, is_folder: bool = False) -> Name:
    """The name of something on disk, which is never read as a pattern."""
    if is_folder:
        return Name("", Kind.FOLDER, segments, (ANY_DEPTH,))
    return Name("", Kind.FILE, segments, ())


def escape(plain: str) -> str:
    return _SPECIAL.sub(lambda match: _ESCAPES[match[0]], plain)


def is_uri(text: str) -> bool:
    return _URI.match(text) is not None


def canonical(text: str, root: str, folder: str) -> str:
    """The one spelling of a name that was written in `folder` of the workspace at `root`."""
    if not text.strip():
        raise RefusedError("a dataset's name is empty. Give a path or a URI.")
    if len(text) > MAX_NAME_LENGTH or _UNPRINTABLE.search(text):
        raise RefusedError(
            f"{text[:80]!r} cannot name a dataset. Use at most {MAX_NAME_LENGTH} printable "
            "characters, or declare the folder that holds it."
        )
    if uri := _URI.fullmatch(text):
        scheme, authority, path = uri[1].lower(), uri[2], uri[3]
        if scheme != "file":
            return _canonical_uri(scheme, authority, path)
        if authority not in ("", "localhost"):
            raise RefusedError(f'"{text}" names another host. Write file:///path or the path.')
        text = path
    path = "/" + posixpath.normpath(posixpath.join(escape(folder), text)).lstrip("/")
    is_folder = text.rpartition("/")[2] in ("", ".", "..")
    if path.endswith("/**") and "*" not in path[:-3]:
        path, is_folder = path[:-3], True
    spelled = path.rstrip("/") + "/" if is_folder else path
    inside = escape(root).rstrip("/") + "/"
    if f"{spelled}/".startswith(inside):
        spelled = spelled[len(inside) :] or "./"
    parse(spelled, root)
    return spelled


def parse(text: str, root: str) -> Name:
    """Read a canonical name in the workspace at `root`."""
    uri = _URI.fullmatch(text) if "://" in text else None
    origin: tuple[str, ...]
    if uri:
        origin, path = (f"{uri[1]}://{uri[2]}",), uri[3]
    else:
        origin, path = (("",) if text.startswith("/") else split(root)), text
    words = [word for word in path.split("/") if word not in ("", ".")]
    segments: Sequence[Segment] = words
    if _SPECIAL.search(path):
        segments = [_segment(word, text) for word in words]
    base: list[str] = []
    while len(base) < len(segments) and isinstance(plain := segments[len(base)], str):
        base.append(plain)
    pattern = tuple(segments[len(base) :])
    is_folder = text.endswith("/")
    kind = Kind.URI if uri else Kind.GLOB if pattern else Kind.FOLDER if is_folder else Kind.FILE
    return Name(text, kind, (*origin, *base), (*pattern, ANY_DEPTH) if is_folder else pattern)


def _canonical_uri(scheme: str, authority: str, path: str) -> str:
    if ":" in authority.rpartition("@")[0]:
        raise RefusedError(
            f"the {scheme}:// name holds a password, which everyone would see. "
            "Leave it out, and give it to the job with --secret."
        )
    if not authority and not path.strip("/"):
        raise RefusedError(f'"{scheme}://" names nothing. Write it like {scheme}://orders.')
    text = f"{scheme}://{authority}{re.sub('/+', '/', path)}"
    parse(text, "/")
    return text


def _segment(word: str, name: str) -> Segment:
    if word == "**":
        return ANY_DEPTH
    parts = [""]
    for token in _TOKEN.findall(word):
        if token.startswith("*"):
            parts.append("")
        elif token in _UNESCAPES or not _SPECIAL.search(token):
            parts[-1] += _UNESCAPES.get(token, token)
        else:
            raise RefusedError(
                f'"{name}" has "{token}" in it, and braces are reserved for partition keys. '
                "Write * to match any text, or {{ and }} for the braces themselves."
            )
    return parts[0] if len(parts) == 1 else Wildcard(tuple(parts))


def _segments_meet(one: Segment, other: Segment) -> bool:
    if isinstance(one, str):
        return one == other if isinstance(other, str) else other.matches(one)
    return one.matches(other) if isinstance(other, str) else one.meets(other)


def _skipping_any_depth(pattern: Sequence[Segment], positions: set[int]) -> frozenset[int]:
    for position, segment in enumerate(pattern):
        if segment is ANY_DEPTH and position in positions:
            positions.add(position + 1)
    return frozenset(positions)


def _can_match_alike(one: Sequence[Segment], other: Sequence[Segment]) -> bool:
    """Whether some path matches both patterns."""
    seen = set()
    todo = [(0, 0)]
    while todo:
        i, j = pair = todo.pop()
        if pair in seen:
            continue
        seen.add(pair)
        mine = one[i] if i < len(one) else None
        theirs = other[j] if j < len(other) else None
        if mine is ANY_DEPTH or theirs is ANY_DEPTH:
            todo += [(min(i + 1, len(one)), j), (i, min(j + 1, len(other)))]
        elif mine is not None and theirs is not None and _segments_meet(mine, theirs):
            todo.append((i + 1, j + 1))
    return (len(one), len(other)) in seen
