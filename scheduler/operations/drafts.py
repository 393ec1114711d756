"""Definitions as they were written, and what taking them would change. Nothing is stored here."""

import os
from collections.abc import Callable, Container, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from scheduler.core import fields
from scheduler.core.definitions import (
    Catalog,
    DatasetSettings,
    Definition,
    Job,
    JobActions,
    job_name,
)
from scheduler.core.errors import RefusedError, at, nearest
from scheduler.core.fields import Located, fields_of
from scheduler.core.graph import UnsoundError
from scheduler.core.names import parse
from scheduler.engine.loading import linked_graph
from scheduler.operations.naming import find_job
from scheduler.operations.paths import Folder

read_pool_size = fields.whole(1, 10_000)


@dataclass(frozen=True)
class Written:
    """One job or dataset, unread: its fields by their names in a job file. None resets a field."""

    name: str
    values: Mapping[str, Any]
    folder: Folder
    #: Where a field stands, or with None the whole entry, for error messages.
    place: Callable[[str | None], str]
    #: Change only the given fields of what exists.
    amends: bool = False
    origin: str | None = None


@dataclass
class Draft:
    jobs: list[Written] = field(default_factory=list)
    datasets: list[Written] = field(default_factory=list)
    pools: dict[str, int] = field(default_factory=dict)
    #: Remove the jobs that came from these files or folders and are not in the draft.
    prune: list[str] = field(default_factory=list)


class Difference(Struct, frozen=True):
    field: str
    before: Any
    after: Any


class Change(Struct, frozen=True):
    kind: Literal["job", "dataset", "pool"]
    name: str
    action: Literal["added", "changed", "unchanged", "removed"]
    differences: list[Difference] = []
    notes: list[str] = []


@dataclass
class Plan:
    before: Catalog
    #: New jobs have no ids yet.
    after: Catalog
    changes: list[Change] = field(default_factory=list)
    baselines: list[str] = field(default_factory=list)


def plan(draft: Draft, before: Catalog, root: str, author: str, env: dict[str, str]) -> Plan:
    """Read and check a whole draft against the current definitions."""
    after = Catalog(dict(before.jobs), dict(before.datasets), before.pools | draft.pools)
    result = Plan(before, after)
    known = {text for d in before.jobs.values() for text in (*d.job.reads, *d.job.outputs)}
    known |= before.datasets.keys()
    drafted: dict[str, Written] = {}
    for written in draft.jobs:
        definition, actions = _read_job(written, before, known, author, env)
        if first := drafted.get(definition.name):
            raise RefusedError(
                f"{written.place(None)} is already defined at {first.place(None)}. Keep one."
            )
        _check_pool(written, definition.job, after.pools)
        drafted[definition.name], after.jobs[definition.name] = written, definition
        if actions.baseline:
            result.baselines.append(definition.name)
    for name, old in before.jobs.items():
        if name not in drafted and old.origin and _is_under(old.origin, draft.prune):
            del after.jobs[name]
    notes = _check_graph(after, drafted, root)
    for name in result.baselines:
        if not drafted[name].origin:
            notes[name].append("What exists counts as already done.")
    result.changes += _job_changes(before, after, notes)
    result.changes += [_read_dataset(written, result, known) for written in draft.datasets]
    result.changes += [_pool_change(name, before, after) for name in draft.pools]
    return result


def differences(before: Struct, after: Struct) -> list[Difference]:
    return [
        Difference(key, entry.field.show(old), entry.field.show(new))
        for key, entry in fields_of(type(after)).items()
        if (old := getattr(before, entry.attribute)) != (new := getattr(after, entry.attribute))
    ]


def _read_fields(written: Written, known: Container[str], *structs: type[Struct]) -> dict[str, Any]:
    entries = {key: entry for struct in structs for key, entry in fields_of(struct).items()}
    values = {}
    for key, raw in written.values.items():
        if key not in entries:
            remedy = nearest(key, entries, f"The fields are {', '.join(entries)}.")
            place = written.place(key).removesuffix(f": {key}")
            raise RefusedError(f'{place} has an unknown field "{key}". {remedy}')
        entry = entries[key]
        try:
            value = entry.default if raw is None else entry.field.read(raw)
            if entry.field.located is Located.PATH:
                value = written.folder.path(value)
            elif entry.field.located is Located.DATASET:
                value = tuple({written.folder.dataset(text, known): None for text in value})
        except RefusedError as error:
            raise RefusedError(f"{written.place(key)}: {error}") from None
        values[entry.attribute] = value
    return values


def _read_job(
    written: Written, catalog: Catalog, known: Container[str], author: str, env: dict[str, str]
) -> tuple[Definition, JobActions]:
    old = find_job(catalog, written.name) if written.amends else None
    values = _read_fields(written, known, Job, JobActions)
    actions = JobActions(**{k: values.pop(k) for k in JobActions.__struct_fields__ if k in values})
    with at(written.place(None)):
        if values.get("command", old or msgspec.NODEFAULT) is msgspec.NODEFAULT:
            raise RefusedError("it has no command. Give the shell command to run.")
        if old:
            if values.get("env"):
                values["env"] = old.job.env | values["env"]
            job = replace(old.job, **values)
            env = env if "command" in values else old.local_env
            definition = replace(old, job=job, local_env=env)
        else:
            name = job_name(written.name)
            values.setdefault("cwd", written.folder.path("."))
            job = Job(**values)
            old = catalog.jobs.get(name) or Definition(0, 0, name, job)
            definition = replace(old, job=job, local_env=env, origin=written.origin)
        job.check()
    # Whoever happens to apply a job does not take it over.
    job = replace(job, owner=job.owner or old.job.owner or author)
    return replace(definition, job=job, paused=old.paused or actions.paused), actions


def _read_dataset(written: Written, result: Plan, known: Container[str]) -> Change:
    with at(written.place(None)):
        name = written.folder.dataset(written.name.removeprefix("dataset:"), known)
    old = result.before.datasets.get(name, DatasetSettings())
    values = _read_fields(written, known, DatasetSettings)
    new = result.after.datasets[name] = replace(
        old if written.amends else DatasetSettings(), **values
    )
    if name not in known:
        return Change("dataset", name, "added")
    return Change("dataset", name, "unchanged" if new == old else "changed", differences(old, new))


def _check_pool(written: Written, job: Job, pools: Mapping[str, int]) -> None:
    if job.pool is not None and job.pool not in pools:
        remedy = nearest(job.pool, pools, f"Make it with `sched pool set {job.pool} 1`.")
        raise RefusedError(f'{written.place("pool")}: there is no pool "{job.pool}". {remedy}')


def _check_graph(catalog: Catalog, drafted: dict[str, Written], root: str) -> dict[str, list[str]]:
    """Refuse an unsound graph. Returns what is worth saying about each drafted job."""
    if not drafted:
        return {}
    try:
        graph = linked_graph({name: d.job for name, d in catalog.jobs.items()}, catalog, root)
        graph.check(root)
    except UnsoundError as error:
        culprits = [written for name, written in drafted.items() if name in error.jobs]
        place = f"{culprits[-1].place(None)}: " if culprits else ""
        raise RefusedError(f"{place}{error}") from None
    return {
        name: [
            f"It writes {text} itself, so that counts as --uses and starts nothing."
            for text in graph.jobs[name].inputs
            if graph.rewrites(name, text)
        ]
        + [
            f"Its code {text} does not exist yet."
            for text in graph.jobs[name].code
            if (code := parse(text, root)).is_local and not os.path.exists(code.base_path)
        ]
        for name in drafted
    }


def _job_changes(before: Catalog, after: Catalog, notes: dict[str, list[str]]) -> Iterator[Change]:
    for name, said in notes.items():
        old, new = before.jobs.get(name), after.jobs[name]
        if old is None:
            yield Change("job", name, "added", notes=said)
            continue
        changed = differences(old.job, new.job)
        if new.paused != old.paused:
            changed.append(Difference("paused", old.paused, new.paused))
        yield Change("job", name, "changed" if changed else "unchanged", changed, said)
    yield from (Change("job", name, "removed") for name in before.jobs if name not in after.jobs)


def _pool_change(name: str, before: Catalog, after: Catalog) -> Change:
    if not name.strip():
        raise RefusedError("a pool's name is empty. Give it one, like warehouse.")
    old, new = before.pools.get(name), after.pools[name]
    if old in (None, new):
        return Change("pool", name, "unchanged" if old else "added")
    return Change("pool", name, "changed", [Difference("slots", old, new)])


def _is_under(origin: str, paths: list[str]) -> bool:
    inside_workspace = not origin.startswith("/")
    return any(
        f"{origin}/".startswith(f"{path}/") or (path == "." and inside_workspace) for path in paths
    )
