"""Storing what an import read of a database, and saying what is different."""

from collections.abc import Callable, Mapping, Sequence

from msgspec import Struct

from scheduler.core.findings import Finding
from scheduler.core.units import counted, printable
from scheduler.operations.lineage import findings
from scheduler.operations.lineage.findings import Added
from scheduler.store import declared, inventory, schemas
from scheduler.store.database import Transaction
from scheduler.store.inventory import Entry


class Differences(Struct):
    """Each list has datasets."""

    new: list[str]
    #: Their schema has a new version.
    changed: list[str]
    gone: list[str]
    returned: list[str]
    added: Added


def record(
    tx: Transaction,
    finding: Finding,
    present: Sequence[Entry],
    dropped: Sequence[Entry],
    called: Callable[[str], str],
) -> Differences:
    """`called` gives the name that a dataset goes by now, which a job may have changed."""
    known = {each.dataset: each for each in inventory.entries(tx.connection, finding.origin)}
    different = [each for each in present if known.get(each.dataset) != each]
    back = [e for e in different if e.dataset in known and known[e.dataset].gone_at is not None]
    gone = [each._replace(gone_at=tx.now) for each in dropped if known.get(each.dataset) == each]
    inventory.save(tx, [*different, *gone])
    finding.settled.update(each.dataset for each in gone)
    added = findings.record_in(tx, [finding])
    if different or gone:
        counts = f"{counted(len(different), 'table')} found, {len(gone):,} gone"
        tx.lineage_event("lineage.changed", f"database {finding.origin}: {counts}")
    _announce(tx, "dataset.gone", "was found gone from", {called(e.dataset): e for e in gone})
    _announce(tx, "dataset.returned", "was found again in", {called(e.dataset): e for e in back})
    written = schemas.latest(tx.connection, after_commit=tx.commits)
    return Differences(
        new=[each.dataset for each in different if each.dataset not in known],
        changed=[each.dataset for each in written if each.version > 1 and each.at == tx.now],
        gone=[called(each.dataset) for each in gone],
        returned=[called(each.dataset) for each in back],
        added=added,
    )


def _announce(tx: Transaction, kind: str, verb: str, entries: Mapping[str, Entry]) -> None:
    if not entries:
        return
    declared.add_datasets(tx, entries)
    ids = declared.dataset_ids(tx.connection)
    for dataset, entry in entries.items():
        text = f'the {entry.form} {verb} connection "{entry.connection}"'
        tx.event(kind, printable(text), dataset_id=ids[dataset])
