"""Definitions as they were written, and what taking them would change. Nothing is stored here."""

import os
import re
from collections.abc import Callable, Container, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from scheduler.core import fields
from scheduler.core.definitions import (
    Catalog,
    Connection,
    DatasetSettings,
    Definition,
    Job,
    JobActions,
    job_name,
)
from scheduler.core.errors import RefusedError, at, nearest
from scheduler.core.fields import Located, fields_of
from scheduler.core.graph import Graph, UnsoundError
from scheduler.core.layout import Layout
from scheduler.core.names import is_uri, parse
from scheduler.core.partitions import family_of
from scheduler.datasets import connections as urls
from scheduler.engine.loading import linked_graph
from scheduler.operations.naming import find_job
from scheduler.operations.paths import Folder
from scheduler.operations.zones import local_zone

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
    connections: list[Written] = field(default_factory=list)
    pools: dict[str, int] = field(default_factory=dict)
    #: Remove the jobs that came from these files or folders and are not in the draft.
    prune: list[str] = field(default_factory=list)

    @property
    def may_have_keys(self) -> bool:
        return any(job.amends or "{" in str(job.values.get("inputs")) for job in self.jobs)


class Difference(Struct, frozen=True):
    field: str
    before: Any
    after: Any


class Change(Struct, frozen=True):
    kind: Literal["job", "dataset", "connection", "pool"]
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
    after = Catalog(
        dict(before.jobs),
        dict(before.datasets),
        before.pools | draft.pools,
        dict(before.connections),
    )
    result = Plan(before, after)
    result.changes += [_read_connection(written, result) for written in draft.connections]
    known = {text for d in before.jobs.values() for text in (*d.job.reads, *d.job.outputs)}
    known |= {*map(family_of, known), *before.datasets}
    drafted: dict[str, Written] = {}
    for written in draft.jobs:
        definition, actions = _read_job(written, before, known, author, env)
        with at(written.place(None)):
            Layout(definition.job).check(root)
        if first := drafted.get(definition.name):
            raise RefusedError(
                f"{written.place(None)} is already defined at {first.place(None)}. Keep one."
            )
        _check_pool(written, definition.job, after.pools)
        _check_connection(written, definition.job, after.connections)
        drafted[definition.name], after.jobs[definition.name] = written, definition
        if actions.baseline:
            result.baselines.append(definition.name)
    for name, old in before.jobs.items():
        if name not in drafted and old.origin and _is_under(old.origin, draft.prune):
            del after.jobs[name]
    dataset_changes = [_read_dataset(written, result, known) for written in draft.datasets]
    notes = _check_graph(after, drafted, root)
    for name in result.baselines:
        if not drafted[name].origin:
            notes[name].append("What exists counts as already done.")
    result.changes += _job_changes(before, after, notes)
    result.changes += dataset_changes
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
    if not job.timezone and (job.cron or Layout(job).grain):
        job = replace(job, timezone=old.job.timezone or local_zone())
    return replace(definition, job=job, paused=old.paused or actions.paused), actions


def _read_dataset(written: Written, result: Plan, known: Container[str]) -> Change:
    with at(written.place(None)):
        name = family_of(written.folder.dataset(written.name.removeprefix("dataset:"), known))
    old = result.before.datasets.get(name, DatasetSettings())
    values = _read_fields(written, known, DatasetSettings)
    new = result.after.datasets[name] = replace(
        old if written.amends else DatasetSettings(), **values
    )
    with at(written.place(None)):
        _check_probes(name, new, result.after.connections)
    if name not in known:
        return Change("dataset", name, "added")
    return Change("dataset", name, "unchanged" if new == old else "changed", differences(old, new))


def _check_probes(
    name: str, settings: DatasetSettings, connections: Mapping[str, Connection]
) -> None:
    if not is_uri(name) and (settings.probe or settings.probe_sql or settings.poll_s):
        raise RefusedError("files are watched, so probes and poll do not apply. Drop them.")
    if settings.probe and settings.probe_sql:
        raise RefusedError("it has both probe and probe_sql. Keep one; --unset drops the other.")
    called = name.removeprefix("db://").partition("/")[0]
    if settings.probe_sql and not (
        name.startswith("db://") and connections.get(called, Connection()).url
    ):
        raise RefusedError(
            "probe_sql needs a db:// name whose connection has a URL. "
            "Give it one with `sched connection add`, or use probe."
        )


def _read_connection(written: Written, result: Plan) -> Change:
    name, new = written.name, Connection(**_read_fields(written, (), Connection))
    old = result.before.connections.get(name)
    with at(written.place(None)):
        if not re.fullmatch(r"[\w.-]+", name):
            raise RefusedError("its name has to be letters, digits, dots, dashes or underscores.")
        if aliases := [alias for alias in new.aliases if not is_uri(alias)]:
            raise RefusedError(
                f'the alias "{aliases[0]}" is no URI. Write it like hive://metastore.'
            )
        new = replace(new, aliases=tuple(map(written.folder.dataset, new.aliases)))
        if new.url:
            urls.check_url(new.url)
            url = urls.relocated(new.url, written.folder.path)
            # An export has a variable in the password's place, and applying it changes nothing.
            is_export = old and old.url and url == urls.masked(old.url, name)
            new = replace(new, url=old.url if old and is_export else url)
    result.after.connections[name] = new
    if old is None or old == new:
        return Change("connection", name, "unchanged" if old else "added")
    shown = (replace(each, url=each.url and urls.masked(each.url, name)) for each in (old, new))
    changed = differences(*shown) or [Difference("password", "***", "***")]
    return Change("connection", name, "changed", changed)


def _check_connection(written: Written, job: Job, connections: Mapping[str, Connection]) -> None:
    if job.connection is not None and job.connection not in connections:
        otherwise = f"Add it with `sched connection add {job.connection} URL`."
        raise RefusedError(
            f'{written.place("connection")}: there is no connection "{job.connection}". '
            + nearest(job.connection, connections, otherwise)
        )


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
    return {name: list(_notes(name, catalog, graph, root)) for name in drafted}


def _notes(name: str, catalog: Catalog, graph: Graph, root: str) -> Iterator[str]:
    job = catalog.jobs[name].job
    for text in job.inputs:
        family = family_of(text)
        if text == family and graph.rewrites(name, text):
            yield f"It writes {text} itself, so that counts as --uses and starts nothing."
        source = graph.names[family]
        if not source.is_local and not graph.writers[family] and job.rule in ("any", "all"):
            from scheduler.datasets.sensors import advice_for

            settings = catalog.datasets.get(family, DatasetSettings())
            yield from filter(None, [advice_for(source, settings, catalog.connections)])
    for text in job.code:
        if (code := parse(text, root)).is_local and not os.path.exists(code.base_path):
            yield f"Its code {text} does not exist yet."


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
