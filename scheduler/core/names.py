"""Dataset names: one parser, one canonical spelling, and which names share data."""

import posixpath
import re
from collections.abc import Iterable, Sequence
from enum import StrEnum
from functools import lru_cache
from itertools import takewhile

from msgspec import Struct

from scheduler.core.errors import RefusedError
from scheduler.core.passwords import without_passwords
from scheduler.core.placeholders import (
    DIGITS,
    SPECIAL,
    Key,
    Stars,
    Token,
    format_parts,
    tokens,
)
from scheduler.core.placeholders import escape as escape

MAX_NAME_LENGTH = 4096
#: Of a file's path within its dataset, and of a key's value. The scheduler has to store whatever
#: it takes in, and the two share an index, whose entries PostgreSQL limits to 2,700 bytes.
MAX_MEMBER_BYTES = 2000
MAX_VALUE_BYTES = 500

_URI = re.compile(r"([A-Za-z][A-Za-z0-9+.-]*)://([^/]*)(.*)")
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f\ud800-\udfff]")
#: Stands for any one digit in a `Wildcard`. No name can have it.
_DIGIT = "\0"


class Kind(StrEnum):
    FILE = "file"
    FOLDER = "folder"
    GLOB = "glob"
    URI = "uri"


class Wildcard(Struct, frozen=True):
    """A path segment with `*` or a key in it, as the text around the stars and free keys."""

    parts: tuple[str, ...]

    def __str__(self) -> str:
        return "*".join(self.parts).replace(_DIGIT, "[0-9]")

    def matches(self, text: str) -> bool:
        if digits := _with_digits(self.parts):
            return digits.fullmatch(text) is not None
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
        if _with_digits(self.parts) or _with_digits(other.parts):
            return self == other or _can_match_alike(self._characters(), other._characters())
        start, longer_start = sorted((self.parts[0], other.parts[0]), key=len)
        end, longer_end = sorted((self.parts[-1], other.parts[-1]), key=len)
        return longer_start.startswith(start) and longer_end.endswith(end)

    def _characters(self) -> list["Segment"]:
        """As a pattern over characters, in which a star is what `**` is among segments."""
        characters: list[Segment] = []
        for part in self.parts:
            characters += [Wildcard((c,)) if c == _DIGIT else c for c in part] + [ANY_DEPTH]
        return characters[:-1]


#: `**`: any number of segments.
ANY_DEPTH = Wildcard(("", "", ""))

Segment = str | Wildcard


class Digits(Struct, frozen=True):
    """One number of a time key, by its strftime letter."""

    letter: str


#: A part of one segment. A `Key` here is a free one.
Piece = str | Stars | Key | Digits


class Name(Struct, frozen=True):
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
    def has_wildcard(self) -> bool:
        return self.kind is Kind.GLOB or self.pattern not in ((), (ANY_DEPTH,))

    @property
    def base_path(self) -> str:
        return "/".join(self.base) or "/"

    @property
    def location(self) -> str:
        """What a command is given: an absolute path or pattern, or the URI."""
        if self.has_wildcard:
            pattern = self.pattern[:-1] if self.kind is Kind.FOLDER else self.pattern
            return "/".join([*self.base, *map(str, pattern)])
        is_folder = self.text.endswith("/") and not self.is_local
        return f"{self.base_path}/" if is_folder else self.base_path

    def member_path(self, member: str) -> str:
        """Where one of its files is. A single file is its own member, named ""."""
        return f"{'/'.join(self.base)}/{member}" if member else self.base_path

    def member_paths(self, members: Iterable[str]) -> list[str]:
        folder = "/".join(self.base)
        return [f"{folder}/{member}" if member else self.base_path for member in members]

    def moved_to(self, base_path: str) -> "Name":
        """The same name, under the path that its symlinks lead to."""
        return self.rebased(split(base_path))

    def rebased(self, base: tuple[str, ...]) -> "Name":
        return Name(self.text, self.kind, base, self.pattern)

    def leading_segments(self) -> tuple[Segment, ...]:
        """Up to the first `**`. Names that overlap meet in each of these that both have."""
        if not self.pattern:
            return self.base
        return (*self.base, *takewhile(lambda segment: segment is not ANY_DEPTH, self.pattern))

    def overlaps(self, other: "Name") -> bool:
        """Whether one equals, contains, lies within or matches the other."""
        outer, inner = (self, other) if len(self.base) <= len(other.base) else (other, self)
        depth = len(outer.base)
        if inner.base[:depth] != outer.base:
            return False
        if not outer.pattern or (not inner.pattern and len(inner.base) == depth):
            return True  # a plain name may turn out to be a folder
        below = (*inner.base[depth:], *inner._extent())
        return outer.takes(inner.base[depth:]) or _can_match_alike(outer._extent(), below)

    def _extent(self) -> tuple[Segment, ...]:
        """A last segment without an ending, like `*` or `{date}`, may well be a folder."""
        last = self.pattern[-1] if self.pattern else None
        may_be_folder = (
            isinstance(last, Wildcard) and "." not in str(last) and last is not ANY_DEPTH
        )
        return (*self.pattern, ANY_DEPTH) if may_be_folder else self.pattern

    def contains(self, other: "Name") -> bool:
        """Whether all of `other` is certainly part of this."""
        depth = len(self.base)
        if other.base[:depth] != self.base:
            return False
        return not self.has_wildcard or self == other or self.takes(other.base[depth:])

    def takes(self, segments: Sequence[str]) -> bool:
        """Whether the path at `segments` below the base, or a folder above it, matches."""
        positions = self.start()
        for segment in segments:
            positions = self.advance(positions, segment)
        return len(self.pattern) in positions

    def start(self) -> frozenset[int]:
        """The positions in the pattern at which a walk from the base begins."""
        return _skipping_any_depth(self.pattern, {0})

    def next_segment(self, positions: frozenset[int]) -> Segment | None:
        """The one segment of the pattern that can come next, if there is just one."""
        position = min(positions)
        is_certain = len(positions) == 1 and position < len(self.pattern)
        return self.pattern[position] if is_certain else None

    def advance(self, positions: frozenset[int], segment: str) -> frozenset[int]:
        """The positions after one more segment. None left: nothing below can match."""
        if len(self.pattern) in positions:
            return positions
        reached = {
            position + (self.pattern[position] is not ANY_DEPTH)
            for position in positions
            if segments_meet(self.pattern[position], segment)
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


def is_uri(text: str) -> bool:
    return _URI.match(text) is not None


@lru_cache(maxsize=65536)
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


@lru_cache(maxsize=65536)
def parse(text: str, root: str) -> Name:
    """Read a canonical name in the workspace at `root`. Its keys match any of their values."""
    uri = _URI.fullmatch(text) if "://" in text else None
    origin: tuple[str, ...]
    if uri:
        origin, path = (f"{uri[1]}://{uri[2]}",), uri[3]
    else:
        origin, path = (("",) if text.startswith("/") else split(root)), text
    segments: Sequence[Segment] = [word for word in path.split("/") if word not in ("", ".")]
    has_stars = False
    if SPECIAL.search(path):
        declared = tokens(path)
        segments = [_segment(pieces) for pieces in segments_of(declared)]
        has_stars = any(isinstance(token, Stars) for token in declared)
    base: list[str] = []
    while len(base) < len(segments) and isinstance(plain := segments[len(base)], str):
        base.append(plain)
    pattern = tuple(segments[len(base) :])
    is_folder = text.endswith("/")
    kind = Kind.URI if uri else Kind.GLOB if has_stars else Kind.FOLDER if is_folder else Kind.FILE
    return Name(text, kind, (*origin, *base), (*pattern, ANY_DEPTH) if is_folder else pattern)


def segments_of(declared: Sequence[Token]) -> list[list[Piece]]:
    """Split at each slash, also those in a time key's format."""
    pieces: list[Piece] = []
    for token in declared:
        if isinstance(token, Key) and token.grain:
            parts = format_parts(token.format)
            pieces += [Digits(part) if i % 2 else part for i, part in enumerate(parts)]
        else:
            pieces.append(token)
    segments: list[list[Piece]] = [[]]
    for piece in pieces:
        if not isinstance(piece, str):
            segments[-1].append(piece)
            continue
        for position, word in enumerate(piece.split("/")):
            segments += [[]] if position else []
            segments[-1] += [word] if word else []
    return [segment for segment in segments if segment not in ([], ["."])]


def _canonical_uri(scheme: str, authority: str, path: str) -> str:
    if ":" in authority.rpartition("@")[0] or ("=" in path and without_passwords(path) != path):
        raise RefusedError(
            f"the {scheme}:// name holds a password, key or signature, which everyone would see. "
            "Leave it out, and give it to the job with --secret."
        )
    if SPECIAL.search(authority):
        raise RefusedError(f'"{scheme}://{authority}" has to be plain. Put keys after its slash.')
    if not authority and not path.strip("/"):
        raise RefusedError(f'"{scheme}://" names nothing. Write it like {scheme}://orders.')
    text = f"{scheme}://{authority}{re.sub('/+', '/', path)}"
    parse(text, "/")
    return text


def _segment(pieces: list[Piece]) -> Segment:
    if pieces == [Stars(2)]:
        return ANY_DEPTH
    parts = [""]
    for piece in pieces:
        if isinstance(piece, Stars | Key):
            parts.append("")
        else:
            parts[-1] += _DIGIT * DIGITS[piece.letter] if isinstance(piece, Digits) else piece
    return parts[0] if len(parts) == 1 and _DIGIT not in parts[0] else Wildcard(tuple(parts))


@lru_cache(maxsize=4096)
def _with_digits(parts: tuple[str, ...]) -> re.Pattern[str] | None:
    if not any(_DIGIT in part for part in parts):
        return None
    first, *rest = (re.escape(part).replace(_DIGIT, "[0-9]") for part in parts)
    middle = "".join(f"(?>.*?{part})" for part in rest[:-1])
    return re.compile(first + middle + (f".*{rest[-1]}" if rest else ""), re.DOTALL)


def segments_meet(one: Segment, other: Segment) -> bool:
    if isinstance(one, str):
        return one == other if isinstance(other, str) else other.matches(one)
    return one.matches(other) if isinstance(other, str) else one.meets(other)


def plain_ends(segment: Segment) -> tuple[str, str]:
    """What every text that matches it begins with, and ends with."""
    if isinstance(segment, str):
        return segment, segment
    return segment.parts[0].partition(_DIGIT)[0], segment.parts[-1].rpartition(_DIGIT)[2]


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
        elif mine is not None and theirs is not None and segments_meet(mine, theirs):
            todo.append((i + 1, j + 1))
    return (len(one), len(other)) in seen
