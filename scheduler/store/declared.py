"""Reading and writing definitions."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import starmap

from msgspec.structs import replace
from sqlalchemy import (
    ColumnElement,
    Connection,
    bindparam,
    func,
    insert,
    null,
    select,
    true,
    update,
)

from scheduler.core import definitions
from scheduler.core.dataset_settings import DatasetSettings
from scheduler.core.definitions import SECTIONS, Definition, Definitions, ItemKind
from scheduler.core.partitions import family_of
from scheduler.core.places import stored_place
from scheduler.core.units import listed
from scheduler.store import incidents, items, mentions, restored
from scheduler.store import tables as t
from scheduler.store.database import Transaction
from scheduler.store.prepared import upsert

#: The columns of a `Definition`, in its order.
DEFINITIONS = select(
    t.definitions.c.id,
    t.definitions.c.job_id,
    t.jobs.c.name,
    t.definitions.c.job,
    t.jobs.c.paused,
    t.jobs.c.local_env,
    t.jobs.c.origin,
    t.jobs.c.scheduled_at,
    t.jobs.c.paused_partitions,
).join_from(t.definitions, t.jobs)

#: Well within the number of values that a statement may take.
_MOST_PICKED = 1000

_CURRENT_ID = select(t.jobs.c.id).where(
    t.jobs.c.name == bindparam("name"), t.jobs.c.removed_at.is_(None)
)
_CURRENT = t.definitions.c.until_event.is_(None)
_END_DEFINITION = update(t.definitions).where(t.definitions.c.job_id == bindparam("of"), _CURRENT)
_UPDATE_JOB = update(t.jobs).where(t.jobs.c.id == bindparam("of"))


def load(connection: Connection) -> Definitions:
    definitions = _load(connection, true(), true(), SECTIONS)
    if pause := definitions.restored:
        for name, each in definitions.jobs.items():
            if not each.paused and each.job_id not in pause.resumed:
                definitions.jobs[name] = replace(each, paused=True, paused_by_restore=True)
    return definitions


def load_part(
    connection: Connection, job_ids: Collection[int], datasets: Collection[str] = ()
) -> Definitions:
    """At least these jobs and datasets, and the pools, connections and namespaces that they need.

    The pause after a restore concerns every job, so while it lasts this loads all.
    """
    if len(job_ids) + len(datasets) > _MOST_PICKED or restored.pause(connection):
        return load(connection)
    picked = t.jobs.c.id.in_(job_ids), t.datasets.c.name.in_(datasets)
    return _load(connection, *picked, ["namespace"])


def _load(
    connection: Connection,
    is_job: ColumnElement[bool],
    is_dataset: ColumnElement[bool],
    kinds: Collection[ItemKind],
) -> Definitions:
    jobs = connection.execute(DEFINITIONS.where(_CURRENT, is_job).order_by(t.jobs.c.id)).all()
    declared = select(*t.datasets.c["name", "settings"]).where(t.datasets.c.settings.is_not(None))
    definitions = Definitions(
        jobs={each.name: each for each in starmap(Definition, jobs)},
        datasets=dict(
            connection.execute(declared.where(is_dataset).order_by(t.datasets.c.id)).all()
        ),
        pools=dict(connection.execute(select(t.pools).order_by(t.pools.c.name)).all()),
        connections=connections(connection),
        incidents=incidents.holding(connection),
        restored=restored.pause(connection),
    )
    items.load_into(definitions, connection, kinds)
    return definitions


def current_job_ids(connection: Connection, names: Iterable[str]) -> list[int]:
    """Of those of these jobs that exist."""
    # No job has any other name, and the databases refuse some.
    printable = filter(str.isprintable, names)
    found = (connection.scalar(_CURRENT_ID, {"name": name}) for name in printable)
    return [job_id for job_id in found if job_id]


def connections(connection: Connection) -> dict[str, definitions.Connection]:
    return dict(connection.execute(select(t.connections).order_by(t.connections.c.name)).all())


def dataset_ids(connection: Connection) -> dict[str, int]:
    """Of every dataset that was ever named."""
    return dict(connection.execute(select(t.datasets.c.name, t.datasets.c.id)).all())


def job_ids_named(connection: Connection, name: str) -> list[int]:
    """The jobs that have this name, or had it when they were unregistered."""
    query = select(t.jobs.c.id).where(t.jobs.c.name == name)
    return list(connection.scalars(query.order_by(t.jobs.c.id)))


def add_datasets(tx: Transaction, names: Iterable[str]) -> None:
    families = dict.fromkeys(map(family_of, names))
    if rows := [{"name": name, "place": stored_place(name)} for name in families]:
        tx.connection.execute(
            upsert(tx.connection.dialect, t.datasets).on_conflict_do_nothing(), rows
        )


def add_jobs(tx: Transaction, jobs: Sequence[Definition]) -> dict[str, int]:
    """Give each of these new jobs an id. `define` must follow."""
    if not jobs:
        return {}
    rows = [
        {"name": job.name, "paused": job.paused, "local_env": job.local_env, "origin": job.origin}
        for job in jobs
    ]
    adding = insert(t.jobs).values(scheduled_at=tx.now, paused_partitions=())
    added = tx.connection.execute(adding.returning(t.jobs.c.name, t.jobs.c.id), rows)
    return dict(added.all())


def define(tx: Transaction, changes: Sequence[tuple[Definition, str, str]]) -> None:
    """Make each of these its job's current definition, with an event's kind and text."""
    rows = [
        {
            "id": tx.definition_event(kind, text, job_id=new.job_id),
            "job_id": new.job_id,
            "job": new.job,
            "author": tx.author,
            "at": tx.now,
        }
        for new, kind, text in changes
    ]
    if rows:
        ended = [{"of": row["job_id"], "until_event": row["id"]} for row in rows]
        tx.connection.execute(_END_DEFINITION, ended)
        tx.connection.execute(insert(t.definitions), rows)
        jobs = [new for new, _, _ in changes]
        add_datasets(tx, (name for new in jobs for name in (*new.job.reads, *new.job.outputs)))
        mentions.forget(tx, jobs)
        mentions.add(tx, jobs)


def relocate(tx: Transaction, moved: Sequence[Definition]) -> None:
    """Note where these jobs were last registered from, which is no part of their definitions."""
    if moved:
        rows = [{"of": d.job_id, "local_env": d.local_env, "origin": d.origin} for d in moved]
        tx.connection.execute(_UPDATE_JOB, rows)
        tx.definition_event("jobs.relocated", f"{len(moved)} registered from another file or PATH")


def remove(tx: Transaction, definition: Definition) -> None:
    job_id = definition.job_id
    event = tx.definition_event("job.unregistered", "unregistered", job_id=job_id)
    tx.connection.execute(_END_DEFINITION, {"of": job_id, "until_event": event})
    tx.connection.execute(_UPDATE_JOB, {"of": job_id, "removed_at": tx.now})
    mentions.forget(tx, [definition])


def rename(tx: Transaction, definition: Definition, name: str) -> None:
    tx.definition_event("job.renamed", f"was {definition.name}", job_id=definition.job_id)
    tx.connection.execute(_UPDATE_JOB, {"of": definition.job_id, "name": name})


def reschedule(tx: Transaction, definition: Definition) -> None:
    tx.connection.execute(_UPDATE_JOB, {"of": definition.job_id, "scheduled_at": tx.now})


def reschedule_after(tx: Transaction, moment: float) -> None:
    """Count from now the schedules that a wrong clock has dated after this moment."""
    ahead = update(t.jobs).where(t.jobs.c.scheduled_at > moment)
    tx.connection.execute(ahead.values(scheduled_at=tx.now))


def set_paused(tx: Transaction, old: Definition, new: Definition) -> None:
    before, after = set(old.paused_partitions), set(new.paused_partitions)
    was_paused, is_paused = old.paused_by_hand, new.paused_by_hand
    word = "paused" if is_paused > was_paused or after > before else "resumed"
    partitions = f" {listed(sorted(before ^ after))}" if is_paused == was_paused else ""
    tx.definition_event(f"job.{word}", word + partitions, job_id=new.job_id)
    values = {"paused": is_paused, "paused_partitions": new.paused_partitions}
    tx.connection.execute(_UPDATE_JOB, {"of": new.job_id, **values})


def set_connection(tx: Transaction, name: str, settings: definitions.Connection) -> None:
    row = upsert(tx.connection.dialect, t.connections).values(name=name, settings=settings)
    change = {"settings": row.excluded.settings}
    tx.connection.execute(row.on_conflict_do_update(index_elements=["name"], set_=change))
    tx.definition_event("connection.set", f"connection {name}")


def set_dataset(tx: Transaction, name: str, settings: DatasetSettings, text: str) -> None:
    add_datasets(tx, [name])
    dataset = t.datasets.c
    expected_since = func.coalesce(dataset.expected_since, tx.now)
    change = (
        update(t.datasets)
        .where(dataset.name == name)
        .values(
            settings=settings,
            created_at=func.coalesce(dataset.created_at, tx.now),
            created_by=func.coalesce(dataset.created_by, tx.author),
            changed_at=tx.now,
            changed_by=tx.author,
            expected_since=expected_since if settings.fresh_within_s else None,
        )
    )
    dataset_id = tx.connection.execute(change.returning(dataset.id)).scalar_one()
    tx.definition_event("dataset.set", text, dataset_id=dataset_id)


def remove_dataset(tx: Transaction, name: str) -> None:
    """Its row stays, for the history that points to it."""
    unset = ("created_at", "created_by", "changed_at", "changed_by", "expected_since")
    change = update(t.datasets).where(t.datasets.c.name == name)
    change = change.values(settings=null(), **dict.fromkeys(unset))
    dataset_id = tx.connection.execute(change.returning(t.datasets.c.id)).scalar_one()
    tx.definition_event("dataset.set", "settings removed", dataset_id=dataset_id)


def set_pools(tx: Transaction, pools: Mapping[str, int]) -> None:
    for name, slots in pools.items():
        row = upsert(tx.connection.dialect, t.pools).values(name=name, slots=slots)
        tx.connection.execute(
            row.on_conflict_do_update(index_elements=["name"], set_={"slots": slots})
        )
        tx.definition_event("pool.set", f"pool {name}: {slots} at a time")
