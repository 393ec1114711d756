"""The schema registry: recording what a source saw, and the latest that is known."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import replace
from sqlalchemy import Connection

from scheduler.catalog.schemas.changes import Change, Fields, is_breaking, summary, without_guesses
from scheduler.catalog.schemas.sources import Consensus, completed, trust, weigh
from scheduler.core.definitions import Definitions
from scheduler.core.findings import Finding, SchemaField, SchemaSource
from scheduler.core.partitions import family_of
from scheduler.core.protobuf import with_message
from scheduler.core.units import listed, printable
from scheduler.datasets.aliases import Spellings
from scheduler.operations.workspace import Workspace
from scheduler.store import declared, schemas
from scheduler.store.database import Transaction
from scheduler.store.schemas import Head, Schema

_LONGEST_SUMMARY = 400


class _Update(NamedTuple):
    before: Head | None
    head: Head
    changes: list[Change] | None = None

    @property
    def is_news(self) -> bool:
        """Whether anyone who asks would get another answer."""
        return not self.before or self.head != self.before._replace(accounts=self.head.accounts)


def record(tx: Transaction, seen: Mapping[str, Fields], source: SchemaSource) -> bool:
    """Note that these datasets have these columns. True if that is news.

    The source is "inferred" for CSV and JSON, where a column without values has an empty type, and
    else "data". A `Finding` comes through `findings.record` instead.
    """
    if news := _record(tx, seen, {}, source):
        tell_of_reading(tx, news)
    return bool(news)


def tell_of_reading(tx: Transaction, datasets: Sequence[str]) -> None:
    tx.schema_event("schema.recorded", f"read the columns of {listed(datasets)}")


def record_found(tx: Transaction, finding: Finding) -> bool:
    """Likewise. It is for the caller to make the event after which lineage is read again."""
    return bool(_record(tx, finding.schemas, finding.columns_used, finding.source))


def latest(workspace: Workspace, after_commit: int = -1) -> dict[str, Schema]:
    """Of every dataset, by its name in the lineage, without people's descriptions.

    To follow changes, pass the store's count of commits as it was before the previous call. Names
    may change with the definitions.
    """
    from scheduler.operations.lineage.eras import eras_of  # slow to import

    rename = eras_of(workspace).renaming.dataset_name
    with workspace.store.read() as connection:
        found = schemas.latest(connection, after_commit)
    return {rename(each.dataset): each for each in sorted(found, key=_precedence)}


def latest_of(workspace: Workspace, dataset: str) -> Schema | None:
    with workspace.store.read() as connection:
        head = _heads(connection, [dataset])[dataset]
    return head.schema if isinstance(head, Head) else None


def fields_of(workspace: Workspace, dataset: str) -> list[SchemaField]:
    """With what it takes from the message that defines it."""
    own = found.fields if (found := latest_of(workspace, dataset)) else []
    return with_message(own, message.fields) if (message := message_of(workspace, dataset)) else own


def message_of(workspace: Workspace, dataset: str) -> Schema | None:
    settings = workspace.definitions().datasets.get(dataset)
    return latest_of(workspace, settings.schema_from) if settings and settings.schema_from else None


def described(
    declared: Definitions, dataset: str, fields: Iterable[SchemaField]
) -> list[SchemaField]:
    """With what people wrote of a column in place of what was imported."""
    settings = declared.datasets.get(dataset)
    if not (written := settings.columns if settings else None):
        return list(fields)
    folded = {path.casefold(): text for path, text in written.items()}
    texts = ((f, written.get(f.path) or folded.get(f.path.casefold())) for f in fields)
    return [replace(field, description=text) if text else field for field, text in texts]


def _record(
    tx: Transaction, seen: Mapping[str, Fields], used: Mapping[str, Fields], source: SchemaSource
) -> list[str]:
    """Returns the datasets of which there is news."""
    given = {name: fields for name, fields in (*used.items(), *seen.items()) if fields}
    updates: dict[str, _Update] = {}
    for name, head in _heads(tx.connection, given).items():
        # A query may give two columns one name.
        fields = list({field.path: field for field in given[name]}.values())
        if source == "inferred":
            fields = without_guesses(fields, () if isinstance(head, str) else head.schema.fields)
        if isinstance(head, str):
            first = Schema(head, 1, fields, source, tx.now)
            updates[head] = _Update(None, Head(first, {source: fields}))
            continue
        fields = fields if name in seen else completed(head.schema.fields, fields)
        updates[head.schema.dataset] = _updated(head, fields, source, tx.now)
    schemas.save(tx, [each.head for each in updates.values() if each.head != each.before])
    _announce(tx, [each for each in updates.values() if each.changes])
    return [name for name, each in updates.items() if each.is_news]


def _updated(head: Head, seen: list[SchemaField], source: SchemaSource, now: float) -> _Update:
    old, planned = head.schema, head.planned
    if seen == old.fields == head.accounts.get(source) and source != "sql":
        return _Update(head, head)  # as nearly every table of a repeated import is
    consensus = weigh(Consensus(old.fields, old.source, head.accounts), seen, source)
    new = old._replace(fields=consensus.fields, source=consensus.source)
    if consensus.changes:
        new = new._replace(version=old.version + 1, at=now, breaking=is_breaking(consensus.changes))
        planned = None
    elif source == "sql" and trust(source) < trust(old.source):
        columns = [field.path for field in old.fields if "." not in field.path]
        planned = None if columns == [field.path for field in seen] else seen
    return _Update(head, Head(new, consensus.accounts, planned), consensus.changes)


def _heads(connection: Connection, names: Collection[str]) -> dict[str, Head | str]:
    """For each, its history under any spelling, or else the name to begin one under."""
    if not names:
        return {}
    one_name = Spellings((), declared.connections(connection)).of_found
    found = sorted(schemas.heads_like(connection, names), key=lambda h: _precedence(h.schema))
    known: dict[str, Head | str] = {one_name(head.schema.dataset): head for head in found}
    return {name: known.setdefault(one_name(name), name) for name in names}


def _precedence(schema: Schema) -> tuple[int, float]:
    """Two histories turn out to be of one table if an alias is added later. The greater goes on."""
    return trust(schema.source), schema.at


def _announce(tx: Transaction, updates: Sequence[_Update]) -> None:
    if not updates:
        return
    spellings = Spellings(declared.dataset_ids(tx.connection), declared.connections(tx.connection))
    names = [spellings.of_found(family_of(each.head.schema.dataset)) for each in updates]
    declared.add_datasets(tx, names)
    ids = declared.dataset_ids(tx.connection)
    for name, (_, head, changes) in zip(names, updates, strict=True):
        kind, how = ("broken", "breaking") if head.schema.breaking else ("changed", "compatible")
        what = printable(summary(changes or ()))[:_LONGEST_SUMMARY]
        text = f"schema version {head.schema.version} is a {how} change: {what}"
        tx.event(f"schema.{kind}", text, dataset_id=ids[family_of(name)])
