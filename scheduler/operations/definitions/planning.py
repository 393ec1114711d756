"""What taking a draft would change. Nothing is stored here."""

import os
from collections.abc import Callable, Iterator, Mapping
from functools import partial

from msgspec.structs import replace

from scheduler.core.definitions import (
    Connection,
    Definition,
    Definitions,
    Job,
    JobActions,
    job_name,
)
from scheduler.core.directory import DIRECTORY
from scheduler.core.errors import RefusedError, at, nearest
from scheduler.core.graph import Graph, UnsoundError
from scheduler.core.layout import Layout
from scheduler.core.partitions import family_of
from scheduler.datasets.aliases import Spellings
from scheduler.engine.loading import linked_graph
from scheduler.operations.catalog.dataset_settings import with_notes
from scheduler.operations.catalog.items.planning import item_changes
from scheduler.operations.definitions.connection_drafts import check_aliases, read_connection
from scheduler.operations.definitions.dataset_drafts import read_dataset
from scheduler.operations.definitions.drafts import (
    Change,
    DefinedTwiceError,
    Difference,
    Draft,
    Plan,
    Written,
    differences,
    read_fields,
)
from scheduler.operations.definitions.notes import notes_on
from scheduler.operations.definitions.zones import local_zone
from scheduler.operations.naming import find_job
from scheduler.operations.sql.drafts import SqlDrafts
from scheduler.operations.workspace import Workspace

#: What a command needs from the shell that registered it, to find the same programs.
_REMEMBERED_VARIABLES = ("PATH", "VIRTUAL_ENV")


def plan(workspace: Workspace, draft: Draft, before: Definitions) -> Plan:
    """Read and check a whole draft against the current definitions."""
    after = before.copy()
    after.pools.update(draft.pools)
    result = Plan(before, after)
    result.changes += _once_each(
        draft.connections, partial(read_connection, result=result), after.connections
    )
    check_aliases(draft.connections, after.connections)
    used = {text for d in before.jobs.values() for text in (*d.job.reads, *d.job.outputs)}
    known = Spellings([*used, *map(family_of, used), *before.datasets], after.connections)
    result.changes += item_changes(workspace, draft, result, known, DIRECTORY)
    drafted: dict[str, Written] = {}
    env = _local_env()
    for written in draft.jobs:
        definition, actions = _read_job(written, result, known, workspace.author, env)
        if first := drafted.get(definition.name):
            raise DefinedTwiceError(written.place(None), first.place(None))
        _check_pool(written, definition.job, after.pools)
        _check_connection(written, definition.job, after.connections)
        drafted[definition.name], after.jobs[definition.name] = written, definition
        if actions.baseline:
            result.baselines.append(definition.name)
    for name, old in before.jobs.items():
        if name not in drafted and draft.prunes(old.origin):
            del after.jobs[name]
    dataset_changes = _once_each(
        draft.datasets, partial(read_dataset, result=result, known=known), after.datasets
    )
    if drafted or draft.connections:
        result.changes += _job_changes(workspace, result, drafted)
    result.changes += [Change("job", n, "removed") for n in before.jobs if n not in after.jobs]
    result.changes += with_notes(workspace, result, dataset_changes)
    result.changes += [_pool_change(name, before, after) for name in draft.pools]
    result.changes += item_changes(workspace, draft, result, known, ("check", "subscription"))
    return result


def _once_each(
    entries: list[Written], read: Callable[[Written], Change], outcomes: Mapping[str, object]
) -> list[Change]:
    """Files that share a dataset or a connection may each define it, but only in the same way."""
    firsts: dict[str, tuple[Written, object]] = {}
    changes = {}
    for written in entries:
        change = read(written)
        first, outcome = firsts.setdefault(change.name, (written, outcomes[change.name]))
        if outcome != outcomes[change.name]:
            raise DefinedTwiceError(written.place(None), first.place(None))
        changes[change.name] = change
    return list(changes.values())


def _local_env() -> dict[str, str]:
    env = {name: os.environ[name] for name in _REMEMBERED_VARIABLES if name in os.environ}
    return {name: value for name, value in env.items() if value.isprintable()}


def _read_job(
    written: Written, plan: Plan, known: Spellings, author: str, env: dict[str, str]
) -> tuple[Definition, JobActions]:
    definitions = plan.before
    old = find_job(definitions, written.name) if written.amends else None
    values = read_fields(written, known, Job, JobActions)
    actions = JobActions(**{k: values.pop(k) for k in JobActions.__struct_fields__ if k in values})
    with at(written.place(None)):
        if old:
            if values.get("env"):
                values["env"] = old.job.env | values["env"]
            if "cron" in values and values["cron"] is None:
                # These mean nothing without it.
                values.setdefault("catchup", None)
                values.setdefault("when", None if old.job.when == "cron" else old.job.when)
            job = replace(old.job.as_declared(), **values)
            env = env if "command" in values else old.local_env
            definition = replace(old, job=job, local_env=env)
        else:
            name = job_name(written.name)
            values.setdefault("cwd", written.folder.path("."))
            job = Job(**values)
            old = definitions.jobs.get(name) or Definition(0, 0, name, job)
            definition = replace(old, job=job, local_env=env, origin=written.origin)
        job.check()
    # Whoever happens to apply a job does not take it over.
    owner = job.owner or old.job.owner or plan.after.namespace_owner(old.name) or author
    job = replace(job, owner=owner)
    if not job.timezone and (job.cron or Layout(job).grain):
        job = replace(job, timezone=old.job.timezone or local_zone())
    if actions.paused:
        definition = replace(definition, paused=True, paused_by_restore=False)
    return replace(definition, job=job), actions


def _check_connection(written: Written, job: Job, connections: Mapping[str, Connection]) -> None:
    if job.connection is not None and job.connection not in connections:
        called = "NAME" if "://" in job.connection else job.connection
        otherwise = f"Add it with `sched connection add {called} URL`."
        raise RefusedError(
            f'{written.place("connection")}: there is no connection "{job.connection}". '
            + nearest(job.connection, connections, otherwise)
        )


def _check_pool(written: Written, job: Job, pools: Mapping[str, int]) -> None:
    if job.pool is not None and job.pool not in pools:
        remedy = nearest(job.pool, pools, f"Make it with `sched pool set {job.pool} 1`.")
        raise RefusedError(f'{written.place("pool")}: there is no pool "{job.pool}". {remedy}')


def _check_graph(definitions: Definitions, drafted: dict[str, Written], root: str) -> Graph:
    """Refuse an unsound graph."""
    for name, written in drafted.items():
        with at(written.place(None)):
            Layout(definitions.jobs[name].job).check(root)
    try:
        graph = linked_graph(
            {name: d.job for name, d in definitions.jobs.items()}, definitions, root
        )
        graph.check(root)
    except UnsoundError as error:
        culprits = [written for name, written in drafted.items() if name in error.jobs]
        place = f"{culprits[-1].place(None)}: " if culprits else ""
        raise RefusedError(f"{place}{error}") from None
    return graph


def _job_changes(workspace: Workspace, plan: Plan, drafted: dict[str, Written]) -> Iterator[Change]:
    """Complete the drafted jobs from their SQL, check them, and say what becomes of each."""
    root, sql = str(workspace.root), SqlDrafts(workspace, plan, drafted)
    derived = sql.derive()
    graph = _check_graph(plan.after, drafted, root)
    sql.trace_columns(graph)
    baselines = set(plan.baselines)
    for name, written in drafted.items():
        flags, said = sql.undeclared(plan.after.jobs[name].job, written.folder)
        notes = [*derived.get(name, ()), *said, *notes_on(name, plan.after, graph, root)]
        if name in baselines and not written.origin:
            notes.append("What exists counts as already done.")
        change = _job_change(plan.before.jobs.get(name), plan.after.jobs[name])
        yield replace(change, notes=notes, undeclared=flags)


def _job_change(old: Definition | None, new: Definition) -> Change:
    if old is None:
        return Change("job", new.name, "added")
    changed = differences(old.job, new.job)
    if new.paused_by_hand != old.paused_by_hand:
        changed.append(Difference("paused", old.paused_by_hand, new.paused_by_hand))
    return Change("job", new.name, "changed" if changed else "unchanged", changed)


def _pool_change(name: str, before: Definitions, after: Definitions) -> Change:
    if not name.strip():
        raise RefusedError("a pool's name is empty. Give it one, like warehouse.")
    old, new = before.pools.get(name), after.pools[name]
    if old in (None, new):
        return Change("pool", name, "unchanged" if old else "added")
    return Change("pool", name, "changed", [Difference("slots", old, new)])
