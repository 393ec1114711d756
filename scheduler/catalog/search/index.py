"""All that can be found, kept up to date one entry at a time."""

from collections.abc import Iterable, Mapping

from scheduler.catalog.search.entries import LABELS, Document, Entry, Label, column_fields
from scheduler.catalog.search.queries import Query, Reading
from scheduler.catalog.search.ranking import Found, Scan
from scheduler.catalog.search.spellings import POINTS
from scheduler.catalog.search.typos import Vocabulary
from scheduler.core.findings import SchemaField

_NAMES: tuple[Label, ...] = ("name",)
#: Below these, a hit is in prose or inside a word, and may be there by chance.
_SURE_POINTS = POINTS["column"].word_start


class Index:
    """It is for one thread at a time."""

    def __init__(self) -> None:
        #: By precedence.
        self._documents: dict[tuple[str, str], Document] = {}
        #: By the fields that they are of. None is made until a query needs it.
        self._vocabularies: dict[tuple[Label, ...], Vocabulary] = {}

    def update(self, entries: Iterable[Entry], columns: Mapping[str, list[SchemaField]]) -> None:
        """All the entries that there are now, and the columns of the datasets that have new ones.

        Only what differs is read again.
        """
        before, self._documents = self._documents, {}
        for entry in sorted(entries, key=Entry.precedence):
            old = before.get(key := (entry.kind, entry.name))
            fields = old.columns if old else []
            if entry.kind == "dataset" and entry.name in columns:
                fields = column_fields(columns[entry.name])
            if old and (old.entry, old.columns) == (entry, fields):
                self._documents[key] = before.pop(key)
                continue
            self._documents[key] = Document(entry, fields)
            for vocabulary in self._vocabularies.values():
                vocabulary.add(self._documents[key])
        for vocabulary in self._vocabularies.values():
            for dropped in before.values():
                vocabulary.remove(dropped)
        self._pair_twins()

    def find(self, query: Query) -> list[Found]:
        """Best first. An empty query finds everything."""
        scan = Scan(list(self._documents.values()))

        def first_to_find(readings: Iterable[Reading]) -> list[Found]:
            return next(filter(None, map(scan.of, readings)), [])

        found = first_to_find(query.readings())
        if not found:
            found = first_to_find(query.guesses(self._vocabulary(LABELS)))
        elif query.is_one_word and all(each.points < _SURE_POINTS for each in found):
            # A comment with the same typo must not hide the table that was meant.
            known = {each.document for each in found}
            guessed = first_to_find(query.guesses(self._vocabulary(_NAMES)))
            named = (each for each in guessed if each.points >= POINTS["name"].word)
            found += (each for each in named if each.document not in known)
        return sorted(found, key=Found.order)

    def _vocabulary(self, labels: tuple[Label, ...]) -> Vocabulary:
        if labels not in self._vocabularies:
            self._vocabularies[labels] = Vocabulary(labels, self._documents.values())
        return self._vocabularies[labels]

    def _pair_twins(self) -> None:
        for document in self._documents.values():
            document.twins.clear()
        for table in self._documents.values():
            if message := self._documents.get(("dataset", table.entry.schema_from or "")):
                table.twins.append(message)
                message.twins.append(table)
