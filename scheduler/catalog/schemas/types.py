"""Column types, whichever database, file format or interface language spells them."""

import re
from functools import lru_cache
from math import inf
from typing import Literal, NamedTuple

#: What the new type is to the old. A wider one holds every value of the old.
Relation = Literal["same", "wider", "narrower", "other"]


class Type(NamedTuple):
    #: Empty if nothing is known. For a type that is not listed here, its own spelling.
    family: str
    #: Each grows with what it can hold. None where the spelling sets no limit.
    size: tuple[float, ...] | None = None
    #: A list's element, or a map's key and value.
    parts: tuple["Type", ...] = ()
    #: A struct's, or an enum's, where the spelling lists them.
    members: frozenset[str] = frozenset()


_INTEGER_BITS = {
    8: "tinyint int1 byte",
    16: "smallint int2 int16 short smallserial",
    24: "mediumint",
    32: "int integer int4 int32 sint32 sfixed32 serial",
    64: "bigint int8 int64 sint64 sfixed64 long bigserial",
    128: "hugeint int128",
}
_UNSIGNED_BITS = {
    8: "utinyint uint8",
    16: "usmallint uint16",
    32: "uinteger uint32 fixed32",
    64: "ubigint uint64 fixed64",
    128: "uhugeint uint128",
}
_FAMILIES = {
    "decimal": "decimal numeric dec number",
    "float": "float real float4 float32 double float8 float64",
    "text": "varchar char character nchar nvarchar varchar2 bpchar string text clob utf8",
    "bytes": "blob bytea bytes binary varbinary",
    "boolean": "boolean bool",
    "date": "date",
    "time": "time",
    "timestamp": "timestamp datetime timestamp_ntz timestamp_s timestamp_ms timestamp_ns",
    "timestamptz": "timestamptz timestamp_ltz timestamp_tz",
    "json": "json jsonb",
    "enum": "enum",
    "struct": "struct record row message object",
    "list": "list array",
    "map": "map",
    "": 'null "null" void unknown',
}
_FAMILY_OF = {word: family for family, words in _FAMILIES.items() for word in words.split()}
_BITS = {word: (bits, False) for bits, words in _INTEGER_BITS.items() for word in words.split()}
_BITS |= {word: (bits, True) for bits, words in _UNSIGNED_BITS.items() for word in words.split()}
_MYSQL_LENGTHS = {"tiny": 2**8 - 1, "medium": 2**24 - 1, "long": inf}
_SINGLE = ("float", "real", "float4", "float32")
_KINDS = {"integer": "number", "decimal": "number", "float": "number", "enum": "text"}
_KINDS |= dict.fromkeys(("date", "timestamp", "timestamptz"), "moment")

_LIST = re.compile(r"(?:repeated (.+)|(.+)\[\d*\])", re.DOTALL)
_NOISE = re.compile(r"^(optional|required) | (collate|character set) [^()<>]*$| not null$")
_SPELLING = re.compile(r"([^\s(<]*)[^(<]*(?:[(<](.*)[)>])?.*", re.DOTALL)
_DEEPEST = 32


@lru_cache(maxsize=4096)
def parse(spelling: str, depth: int = 0) -> Type:
    text = _NOISE.sub("", " ".join(spelling.lower().split()))
    if depth > _DEEPEST:
        return Type(text)
    if element := _LIST.fullmatch(text):
        return Type("list", parts=(parse(element[1] or element[2], depth + 1),))
    found = _SPELLING.fullmatch(text)
    assert found
    word, arguments = found[1], _split(found[2] or "")
    family = _FAMILY_OF.get(word)
    if family in ("list", "map"):
        return Type(family, parts=tuple(parse(each, depth + 1) for each in arguments))
    if family in ("struct", "enum"):
        return Type(family, members=frozenset(arguments))
    return _scalar(text, word, [float(each) for each in arguments if each.isdecimal()])


def relation(old: Type, new: Type) -> Relation:
    """A type that is not known is the same as any."""
    holds, is_held = _holds(new, old), _holds(old, new)
    if holds:
        return "same" if is_held else "wider"
    return "narrower" if is_held else "other"


def may_be_one(first: Type, second: Type) -> bool:
    """Whether two sources could mean one type by these, as one leaves out what the other tells."""
    if first.family != second.family:
        families = {first.family, second.family}
        is_known = all(each and (each in _FAMILIES or each == "integer") for each in families)
        return not is_known or families in ({"enum", "text"}, {"timestamp", "timestamptz"})
    if first.parts and second.parts:
        return all(map(may_be_one, first.parts, second.parts))
    return None in (first.size, second.size) or first.size == second.size


def kind_of(of: Type) -> str:
    """Coarser than its family: all numbers are of one kind."""
    return _KINDS.get(of.family, of.family)


def _scalar(text: str, word: str, numbers: list[float]) -> Type:
    if word in _BITS:
        bits, is_unsigned = _BITS[word]
        is_unsigned |= "unsigned" in text
        return Type("integer", (0, 2**bits - 1) if is_unsigned else (2 ** (bits - 1),) * 2)
    if (prefix := word[:-4]) in _MYSQL_LENGTHS and word[-4:] in ("text", "blob"):
        return Type(_FAMILY_OF[word[-4:]], (_MYSQL_LENGTHS[prefix],))
    match family := _FAMILY_OF.get(word, text):
        case "float":
            is_single = numbers[0] <= 24 if len(numbers) == 1 else word in _SINGLE
            return Type(family, (32 if is_single else 64,))
        case "decimal" if numbers:
            digits, scale = (*numbers, 0)[:2]
            return Type(family, (digits - scale, scale))
        case "timestamp" if "with time zone" in text:
            return Type("timestamptz", tuple(numbers[:1]) or None)
        case "text" | "bytes" | "time" | "timestamp" | "timestamptz":
            return Type(family, tuple(numbers[:1]) or None)
    return Type(family)


def _holds(outer: Type, inner: Type) -> bool:
    """Whether every value of `inner` is one of `outer`."""
    if not (outer.family and inner.family):
        return True
    if outer.family == inner.family:
        return (
            _is_as_large(outer, inner)
            and all(map(_holds, outer.parts, inner.parts))
            and (not outer.members or outer.members >= inner.members)
        )
    if (inner.family, outer.family) == ("integer", "decimal"):
        digits = len(str(max(inner.size or (0,))))
        return outer.size is None or outer.size[0] >= digits
    if outer.family == "float":
        # As in Avro and Hive, a double takes any number, though it may round a long one.
        return inner.family in ("integer", "decimal") and outer.size == (64,)
    if outer.family == "text":
        return inner.family == "enum" and outer.size is None
    return inner.family == "date" and outer.family in ("timestamp", "timestamptz")


def _is_as_large(outer: Type, inner: Type) -> bool:
    # A time with no precision has microseconds in most databases, and seconds in MySQL.
    if outer.size is None or (inner.size is None and outer.family.startswith("time")):
        return True
    sizes = zip(outer.size, inner.size or (inf, inf), strict=False)
    return all(room >= needed for room, needed in sizes)


def _split(text: str) -> list[str]:
    """At the commas that lie within no brackets."""
    pieces, depth, start = [], 0, 0
    for mark in re.finditer(r"""'[^']*'|"[^"]*"|[(<>),]""", text):
        depth += (mark[0] in ("(", "<")) - (mark[0] in (")", ">"))
        if mark[0] == "," and not depth:
            pieces.append(text[start : mark.start()])
            start = mark.end()
    return [piece.strip() for piece in (*pieces, text[start:]) if piece.strip()]
