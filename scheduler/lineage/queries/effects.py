"""What one logged query does, also to the later queries of its session."""

import re
from collections import OrderedDict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from xxhash import xxh3_128_digest

from scheduler.lineage.queries.shapes import MARK, shape_of
from scheduler.lineage.sql import read_script
from scheduler.lineage.sql.results import Column, Relation, Schemas, Script
from scheduler.lineage.sql.statements import split

#: Put for the # of a temporary table, which the SQL reader would otherwise see through.
HASH = "sched_temporary_"

#: In tables and columns named. About 100 MB.
_MOST_REMEMBERED = 600_000
_HASHED_DIALECTS = ("tsql", "fabric", "redshift")


def _pattern(text: str) -> re.Pattern[str]:
    return re.compile(text.replace(" ", r"\s++"), re.IGNORECASE | re.DOTALL)


_COMMENTS = _pattern(r"(?:\s|--[^\n]*|/\*.*?\*/)*+")
_LASTING_BRIEFLY = "((?:global |local |private )?(?:temp|temporary|volatile) )"
_TEMPORARY = _pattern(
    rf"create (?:or replace )?(?:multiset |set )?{_LASTING_BRIEFLY}(?=(?:\w+ )?(?:table|view)\b)"
)
_INTO_TEMPORARY = _pattern(
    rf"(?:select|with)\b.*?\binto {_LASTING_BRIEFLY}(?=(?:table )?(?!select\b)[\w\"]+ from\b)"
)
_CACHE = _pattern(r"cache (?:lazy )?(?=table \S+ as\b)")
_TEMPORARY_SCHEMA = _pattern(r"\b(?:pg_temp|_session)\.")
_IN_TEMPORARY_SCHEMA = _pattern(r"create (?:table|view) (?:if not exists )?pg_temp\.")
_HASHED = _pattern(r"(?<![\w#])##?(?=[^\W\d])")
_CREATES = _pattern(r"create (?:\w+ ){0,4}?(?:table|view) (?!if not exists)|select\b")
_ROUTINE = _pattern(r"(?:create|alter) (?:or \w+ )?(?:proc|procedure|function|trigger)\b")
_DROP = _pattern(r"drop (?:temporary )?(?:table|view) (?:if exists )?(.*)")
_HOW_DROPPED = re.compile(r"\s(?:cascade|restrict|purge)\b.*", re.IGNORECASE | re.DOTALL)
_ALTER = _pattern(
    r"alter table (?:if exists )?(?:only )?(\S+) "
    r"(?:(rename to)|(?:add|drop|rename|change|replace) "
    r"(?!partition|if\b|constraint|primary|foreign))"
)
_USE = _pattern(r"use (?!role|warehouse|secondary)|set (?:search_path|schema)\b")
_LEAVES_TEMPORARY = _pattern(r"\b(?:temp|temporary|volatile) (?:table|view)\b|into #|table #")


class Scope(NamedTuple):
    """What goes before a name of one part, and before one of two."""

    schema: str = ""
    database: str = ""

    def qualified(self, relation: Relation) -> Relation:
        dots = relation.name.count(".")
        prefix = "" if relation.is_location or dots > 1 else self[dots]
        return Relation(f"{prefix}.{relation.name}") if prefix else relation


@dataclass(slots=True)
class Effect:
    script: Script
    #: The schemas that it was read with. With others, it has to be read again.
    asked: dict[Relation, Sequence[str] | None]
    creates: bool = False
    is_temporary: bool = False
    drops: Sequence[Relation] = ()
    #: Tables whose columns are no longer those that were known.
    alters: Sequence[Relation] = ()
    #: Its text, if it chooses a database or schema.
    use: str | None = None
    #: It is of a shape whose queries each have to be read as they are.
    depends_on_values: bool = False
    #: What it reads only to show, as a plain SELECT does.
    shows: Sequence[Relation] = ()
    #: Roughly how many names it holds.
    size: int = 0
    #: The earliest time at which its links were noted, in each scope.
    noted_at: dict[Scope, float] = field(default_factory=dict)


def digest(text: str) -> bytes:
    return xxh3_128_digest(text.encode())


def parts_of(text: str, shape: str, dialect: str | None) -> list[str] | None:
    """The statements of a query that has several, if they may leave its session a table."""
    if ";" in shape.rstrip("; \n") and _LEAVES_TEMPORARY.search(shape):
        return [statement.text for statement in split(text, dialect)]
    return None


class Effects:
    """Reads queries, and remembers the shapes that it has read lately."""

    def __init__(self, dialect: str | None) -> None:
        self.dialect = dialect
        self.reads = 0
        self._known: OrderedDict[bytes, Effect] = OrderedDict()
        self._size = 0

    def of(self, shape: bytes, text: Callable[[], str], schemas: Schemas) -> Effect:
        if not (effect := self._recalled(shape, schemas)):
            written = text()
            masked = shape_of(written, self.dialect)
            effect = self._remembered(shape, masked, schemas)
            effect.depends_on_values = masked != written and _is_doubtful(effect)
        if not effect.depends_on_values:
            return effect
        exact = b"=" + digest(written := text())
        return self._recalled(exact, schemas) or self._remembered(exact, written, schemas)

    def forget_notes(self) -> None:
        for effect in self._known.values():
            effect.noted_at.clear()

    def _recalled(self, key: bytes, schemas: Schemas) -> Effect | None:
        effect = self._known.get(key)
        if not effect or any(schemas(each) != was for each, was in effect.asked.items()):
            return None
        self._known.move_to_end(key)
        return effect

    def _remembered(self, key: bytes, text: str, schemas: Schemas) -> Effect:
        self.reads += 1
        if stale := self._known.pop(key, None):
            self._size -= stale.size
        self._known[key] = effect = _read(text, self.dialect, schemas)
        self._size += effect.size
        while self._size > _MOST_REMEMBERED:
            self._size -= self._known.popitem(last=False)[1].size
        return effect


@lru_cache(maxsize=256)
def scope_after(uses: tuple[str, ...], dialect: str | None) -> Scope:
    """As the SQL reader qualifies names after those statements."""
    script = read_script("\n;".join([*uses, "SELECT 1 FROM t, s.u"]), dialect, columns=False)
    names = [relation.name for relation in script.inputs]
    if len(names) != 2:
        return Scope()
    return Scope(names[0][: -len(".t")], names[1][: -len(".s.u")])


def _read(text: str, dialect: str | None, schemas: Schemas) -> Effect:
    asked: dict[Relation, Sequence[str] | None] = {}
    comments = _COMMENTS.match(text)
    start = comments.end() if comments else 0
    statement = text[start:].rstrip("; \t\n")
    effect = Effect(Script(), asked)
    is_single = ";" not in statement or len(split(text, dialect)) == 1
    if is_single and not _ROUTINE.match(statement):
        text = text[:start] + _take_session_effects(statement, dialect, effect)
    effect.script = read_script(
        text, dialect, schemas=lambda relation: asked.setdefault(relation, schemas(relation))
    )
    effect.script.columns = {
        _shared(target): list(map(_shared, sources))
        for target, sources in effect.script.columns.items()
    }
    moved = {source for flow in effect.script.flows for source in flow.sources}
    effect.shows = [each for each in effect.script.inputs if each.is_data and each not in moved]
    effect.size = 24 + sum(2 + len(sources) for sources in effect.script.columns.values())
    return effect


def _take_session_effects(statement: str, dialect: str | None, effect: Effect) -> str:
    """Returns the statement as if its temporary tables lasted, since they outlast it."""
    in_temporary_schema = _IN_TEMPORARY_SCHEMA.match(statement)
    statement = _TEMPORARY_SCHEMA.sub("", statement)
    if dialect in _HASHED_DIALECTS:
        statement = _HASHED.sub(HASH, statement)
    if temporary := _TEMPORARY.match(statement) or _INTO_TEMPORARY.match(statement):
        statement = statement[: temporary.start(1)] + statement[temporary.end(1) :]
    elif temporary := _CACHE.match(statement):
        statement = f"CREATE {statement[temporary.end() :]}"
    effect.is_temporary = bool(temporary or in_temporary_schema)
    effect.creates = effect.is_temporary or _CREATES.match(statement) is not None
    if drop := _DROP.match(statement):
        effect.drops = _tables(_HOW_DROPPED.sub("", drop[1]), dialect)
    elif (alter := _ALTER.match(statement)) and alter[2]:
        effect.drops, effect.creates = _tables(alter[1], dialect), True
    elif alter:
        effect.alters = _tables(alter[1], dialect)
    elif _USE.match(statement):
        effect.use = statement
    return statement


def _tables(names: str, dialect: str | None) -> list[Relation]:
    return read_script(f"SELECT 1 FROM {names}", dialect, columns=False).inputs


def _is_doubtful(effect: Effect) -> bool:
    script = effect.script
    named = (script.inputs, script.outputs, script.columns, script.schemas, effect.asked)
    return bool(script.problems) or MARK in repr((named, effect.drops, effect.alters, effect.use))


@lru_cache(maxsize=2**17)
def _shared(column: Column) -> Column:
    """One object for a column that many queries name."""
    return column
