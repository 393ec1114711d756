"""What can be found, and the fields that it is found by."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from typing import Literal, get_args

from msgspec import Struct

from scheduler.catalog.search.text import BREAK, letters_of, spaced, unhumped
from scheduler.core.findings import SchemaField

Kind = Literal["dataset", "job", "term", "owner", "namespace", "tag"]
Label = Literal[
    "name",
    "full name",
    "synonym",
    "term",
    "tag",
    "owner",
    "column",
    "description",
    "column description",
]
KINDS: tuple[Kind, ...] = get_args(Kind)
LABELS: tuple[Label, ...] = get_args(Label)

_PARTITIONS = re.compile(r"/[^/]*[{*].*")
_EXTENSIONS = re.compile(r"(?<=.)(\.[A-Za-z]\w{0,7}){1,2}$")


class Entry(Struct, frozen=True):
    kind: Kind
    name: str
    owner: str | None = None
    description: str = ""
    tags: tuple[str, ...] = ()
    terms: tuple[str, ...] = ()
    #: A term's own, or each of a dataset's after its term: "churn: attrition".
    synonyms: tuple[str, ...] = ()
    type: str | None = None
    mode: str | None = None
    #: If no definition names it, where it is known from.
    imported: str | None = None
    gone: bool = False
    #: How many things read it, or belong to it.
    uses: int = 0
    #: The message that defines it.
    schema_from: str | None = None

    def precedence(self) -> tuple[bool, int, int, int, str]:
        """Among those that match equally well."""
        is_group = self.kind not in ("dataset", "job")
        return is_group, -self.uses, KINDS.index(self.kind), len(self.name), self.name


class Field(Struct, frozen=True, gc=False):
    """Its texts are joined, which is quicker to scan and takes a fraction of the memory."""

    label: Label
    written: str
    words: str

    @classmethod
    def of(cls, label: Label, texts: Iterable[str]) -> "Field":
        written = BREAK.join([text.replace(BREAK, " ") for text in texts])
        is_prose = label.endswith("description")
        return cls(label, written, spaced(written if is_prose else unhumped(written)))

    def text_at(self, position: int) -> str:
        return self.written.split(BREAK, position + 1)[position]


def _own_fields(entry: Entry) -> Iterator[Field]:
    short, full = _names_of(entry)
    texts: dict[Label, Sequence[str]] = {
        "name": short,
        "full name": full,
        "synonym" if entry.kind == "term" else "term": (*entry.terms, *entry.synonyms),
        "tag": entry.tags,
        "owner": [entry.owner or ""],
        "description": [entry.description],
    }
    return (Field.of(label, each) for label, each in texts.items() if any(each))


def column_fields(columns: Sequence[SchemaField]) -> list[Field]:
    if not columns:
        return []
    return [
        Field.of("column", [column.path for column in columns]),
        Field.of("column description", [column.description for column in columns]),
    ]


def _names_of(entry: Entry) -> tuple[list[str], list[str]]:
    """What people call it, such as orders, and then sales.orders and db://dw/sales.orders."""
    last = _PARTITIONS.sub("", entry.name).rstrip("/").rpartition("/")[2]
    if entry.kind == "job":
        return [last], [entry.name]
    if entry.kind != "dataset":
        return [last, entry.name], []
    if entry.name.startswith(("db://", "proto://")):
        return [last.rpartition(".")[2]], [last, entry.name]
    file = entry.name.rpartition("/")[2]
    return [_EXTENSIONS.sub("", name) for name in (last, file)], [file, entry.name]


class Document:
    """An entry, ready to be searched. Its fields are in the order of `LABELS`."""

    __slots__ = ("columns", "ends", "entry", "fields", "letters", "twins")

    def __init__(self, entry: Entry, columns: list[Field]) -> None:
        self.entry = entry
        self.columns = columns
        self.fields = sorted([*_own_fields(entry), *columns], key=lambda f: LABELS.index(f.label))
        letters = [letters_of(field.words) for field in self.fields]
        #: One look at these rules out the document, or its fields up to the first with a word.
        self.letters = b"".join(letters)
        self.ends = list(accumulate(map(len, letters)))
        #: A table's message, or a message's tables.
        self.twins: list[Document] = []
