"""Adding, changing and removing definitions. A draft is taken whole, or not at all."""

import dataclasses
import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from msgspec.structs import replace

from scheduler.core import fields
from scheduler.core.definitions import SECTIONS, Definition, Definitions, ItemKind, job_name
from scheduler.core.errors import RefusedError, at
from scheduler.core.findings import Finding
from scheduler.core.reasons import command
from scheduler.core.records import TaskKey
from scheduler.core.requests import Baseline
from scheduler.operations.access import needs
from scheduler.operations.catalog import lookup
from scheduler.operations.catalog.items.planning import KINDS
from scheduler.operations.definitions import (
    backlog,
    drafts,
    nearby,
    planning,
    template_files,
    templates,
)
from scheduler.operations.definitions.dataset_drafts import check_removal
from scheduler.operations.definitions.downstream import with_downstream
from scheduler.operations.definitions.drafts import Change, Draft, Plan, Written
from scheduler.operations.lineage import findings
from scheduler.operations.naming import find_declared, find_jobs
from scheduler.operations.paths import Folder
from scheduler.operations.steering import following
from scheduler.operations.workspace import Workspace
from scheduler.store import declared, items, memory, requests
from scheduler.store.database import Transaction


def from_flags(
    workspace: Workspace, kind: str, name: str, values: Mapping[str, Any], *, amends: bool
) -> Written:
    """A job or dataset as the command line or the API gives it, in the current folder."""

    def place(key: str | None) -> str:
        return f'{kind} "{name}"' + (f": {key}" if key else "")

    meant = lookup.in_full(workspace, name) if kind == "dataset" else name
    return Written(meant, values, Folder(str(workspace.here), str(workspace.root)), place, amends)


def prepare(workspace: Workspace, draft: Draft, *, in_full: bool = False) -> Plan:
    """All that takes time, such as reading SQL or counting partitions, and so precedes a write.

    Unless it is `in_full`, the plan may hold only what lies around the drafted jobs.
    """
    plan = _planned(workspace, draft, in_full=in_full)
    if draft.may_have_keys:
        backlog.check(workspace, plan)
    return plan


@needs("admin")
def submit(workspace: Workspace, draft: Draft, *, dry_run: bool = False) -> list[Change]:
    if not workspace.state_dir.is_dir():
        # A refused job leaves no workspace behind.
        backlog.check(workspace, planning.plan(workspace, draft, Definitions()))
        workspace.create()
    if not dry_run:
        _check_folders(draft)
    plan = prepare(workspace, draft)
    return plan.changes if dry_run else carry_out(workspace, draft, plan)


def carry_out(workspace: Workspace, draft: Draft, plan: Plan) -> list[Change]:
    with workspace.store.write(workspace.author) as tx:
        if tx.last_definition_event != plan.as_of_event:
            plan = _planned(workspace, draft)
        job_ids = _store(tx, plan)
        _store_columns(tx, plan, job_ids)
        # In the same transaction, or a running scheduler could start the job first.
        request_id = _ask_for_baselines(tx, plan, draft, job_ids)
    workspace.ring()
    gone = [old for name, old in plan.before.jobs.items() if name not in plan.after.jobs]
    following.stop_unwanted_streams(workspace, gone)
    if request_id is not None:
        following.answer_to(workspace, request_id)
    if added := [c.name for c in plan.changes if c.kind == "check" and c.action == "added"]:
        from scheduler.operations.catalog.checks import running  # most drafts have no check

        running.take_baselines(workspace, added)
    return plan.changes


@needs("admin")
def register(
    workspace: Workspace,
    name: str,
    values: Mapping[str, Any],
    template: str | None,
    settings: Sequence[str],
    *,
    dry_run: bool,
) -> list[Change]:
    """`settings` are the template's K=V. Its files come first, as the job may start at once."""
    expansion = templates.Expansion(dict(values), [])
    if template is not None:
        found = template_files.find(workspace.root, template)
        expansion = templates.expand(workspace, found, name, settings, values)
    elif settings:
        raise RefusedError("--set is for a template's settings. Add --template, or use --env.")
    draft = Draft(jobs=[from_flags(workspace, "job", name, expansion.values, amends=False)])
    files = [] if dry_run else expansion.files
    with templates.writing(files) as written:
        first, *others = submit(workspace, draft, dry_run=dry_run)
    notes = [*templates.notes_on(files, written, workspace.here), *first.notes]
    return [replace(first, notes=notes), *others]


@needs("admin")
def set_item(
    workspace: Workspace, kind: ItemKind, name: str, values: Mapping[str, Any], *, amends: bool
) -> list[Change]:
    written = from_flags(workspace, kind, name, values, amends=amends)
    return submit(workspace, Draft(items=[(kind, written)]))


@needs("admin")
def remove_items(workspace: Workspace, kind: ItemKind, names: Sequence[str]) -> list[Change]:
    return submit(workspace, Draft(removals=[(kind, name) for name in names]))


@needs("admin")
def set_pool(workspace: Workspace, name: str, slots: str) -> list[Change]:
    with at(f'pool "{name}"'):
        size = drafts.read_pool_size(slots)
        return submit(workspace, Draft(pools={fields.text(name): size}))


@needs("admin")
def unregister(workspace: Workspace, names: Sequence[str]) -> list[Change]:
    """History stays, and a run that is under way is left to finish."""
    with workspace.store.read() as connection:
        named = find_jobs(connection, names)
    removals = [Change("job", each.name, "removed") for each in named]
    changes = with_downstream(workspace, removals, nearby.below(workspace, named))
    with workspace.store.write(workspace.author) as tx:
        doomed = find_jobs(tx.connection, names)
        for definition in doomed:
            declared.remove(tx, definition)
        _end_columns(tx, doomed)
    workspace.ring()
    following.stop_unwanted_streams(workspace, doomed)
    return changes


@needs("admin")
def remove_datasets(workspace: Workspace, names: Sequence[str]) -> list[Change]:
    """Only their settings go: the data and the history stay, and so does what a job names."""
    graph = workspace.graph()
    meant = {find_declared(workspace, graph, lookup.in_full(workspace, n)): None for n in names}
    with workspace.store.write(workspace.author) as tx:
        current = declared.load(tx.connection)
        for name in meant:
            check_removal(name, current)
            declared.remove_dataset(tx, name)
    workspace.ring()
    note = "Only its settings are gone, since a job names it."
    kept = current.named_by_jobs()
    return [Change("dataset", n, "removed", notes=[note] if n in kept else []) for n in meant]


@needs("admin")
def rename(workspace: Workspace, old: str, new: str) -> list[Change]:
    with workspace.store.write(workspace.author) as tx:
        (definition,), name = find_jobs(tx.connection, [old]), job_name(new)
        if declared.current_job_ids(tx.connection, [name]):
            raise RefusedError(f'there is already a job "{name}". Choose another name.')
        declared.rename(tx, definition, name)
    workspace.ring()
    return [Change("job", name, "changed", [drafts.Difference("name", definition.name, name)])]


def _planned(workspace: Workspace, draft: Draft, *, in_full: bool = False) -> Plan:
    event = workspace.store.counters().last_definition_event
    near = None if in_full else nearby.plan(workspace, draft)
    plan = near or planning.plan(workspace, draft, workspace.definitions())
    plan.changes = with_downstream(workspace, plan.changes, near.before if near else None)
    plan.as_of_event = event
    return plan


def _check_folders(draft: Draft) -> None:
    """What is sent from a folder that is not here would read and run in the wrong place."""
    everything = (*draft.jobs, *draft.datasets, *draft.connections, *(w for _, w in draft.items))
    for folder, written in {each.folder.location: each for each in reversed(everything)}.items():
        if not os.path.isdir(folder):
            raise RefusedError(
                f"{written.place(None)}: its paths start from {folder}, which the scheduler does "
                "not have. Copy that folder there first, or set SCHED_WORKSPACE to your folder "
                "that stands for the workspace's root."
            )


def _store(tx: Transaction, plan: Plan) -> dict[str, int]:
    """Write the plan's changes. Returns every job's id."""
    before, after = plan.before, plan.after
    job_ids = {name: definition.job_id for name, definition in before.jobs.items()}
    job_ids |= declared.add_jobs(tx, [d for n, d in after.jobs.items() if n not in before.jobs])
    defined, moved = [], []
    for change in plan.changes:
        name = change.name
        what = ", ".join(difference.field for difference in change.differences)
        if change.kind == "pool" and change.action != "unchanged":
            declared.set_pools(tx, {name: after.pools[name]})
        elif change.kind == "connection" and change.action != "unchanged":
            declared.set_connection(tx, name, after.connections[name])
        elif change.kind == "dataset" and before.datasets.get(name) != after.datasets[name]:
            declared.set_dataset(tx, name, after.datasets[name], what or "declared")
        elif change.kind == "job" and change.action == "removed":
            declared.remove(tx, before.jobs[name])
        elif change.kind == "job" and change.action == "added":
            new = replace(after.jobs[name], job_id=job_ids[name])
            defined.append((new, "job.registered", "registered"))
        elif change.kind == "job":
            old, new = before.jobs[name], after.jobs[name]
            defined += [(new, "job.changed", what)] if new.job != old.job else []
            moved += [new] if (new.origin, new.local_env) != (old.origin, old.local_env) else []
            if new.paused_by_hand != old.paused_by_hand:
                declared.set_paused(tx, old, new)
            if (new.job.cron, new.job.timezone) != (old.job.cron, old.job.timezone):
                declared.reschedule(tx, new)
        elif change.kind in SECTIONS:
            _store_item(tx, plan, change.kind, change, what)
    declared.define(tx, defined)
    declared.relocate(tx, moved)
    return job_ids


def _store_item(tx: Transaction, plan: Plan, kind: ItemKind, change: Change, what: str) -> None:
    name = change.name
    if change.action != "unchanged":
        KINDS[kind].stored(tx, name, plan)
    if change.action == "removed":
        items.remove(tx, kind, name)
    elif change.action != "unchanged":
        items.put(tx, kind, name, plan.after, what or "added")
    elif (origin := plan.after.origins.get((kind, name))) != plan.before.origins.get((kind, name)):
        items.relocate(tx, kind, name, origin)


def _store_columns(tx: Transaction, plan: Plan, job_ids: Mapping[str, int]) -> None:
    with_sql = {name for name, definition in plan.after.jobs.items() if definition.job.sql}
    _end_columns(tx, (old for name, old in plan.before.jobs.items() if name not in with_sql))
    # By id, which a job keeps when it is renamed.
    found = (dataclasses.replace(f, origin=f"job {job_ids[n]}") for n, f in plan.findings.items())
    findings.record_in(tx, found)


def _end_columns(tx: Transaction, gone: Iterable[Definition]) -> None:
    empty = (Finding("sql", f"job {d.job_id}", is_whole=True) for d in gone if d.job.sql)
    findings.record_in(tx, empty)


def _ask_for_baselines(
    tx: Transaction, plan: Plan, draft: Draft, job_ids: Mapping[str, int]
) -> int | None:
    # A file is applied again and again, and must not wave new data through each time.
    from_file = any(written.origin for written in draft.jobs)
    names = [name for name in plan.baselines if not (from_file and name in plan.before.jobs)]
    if not names:
        return None
    keys = {name: TaskKey(job_ids[name]) for name in names}
    live = {key.whole for key in memory.live_run_ids(tx.connection)}
    if running := [name for name, key in keys.items() if key in live]:
        raise RefusedError(
            f'job "{running[0]}" is running, so its outputs cannot be taken as a baseline. '
            f"Wait for it, or stop it with `{command('cancel', running[0])}`."
        )
    return requests.add(tx, Baseline(tuple(keys.values())), "a baseline")
