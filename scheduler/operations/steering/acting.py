"""Steering the scheduler without running anything: notify, pause, cancel and accept."""

import os
from collections.abc import Sequence
from datetime import UTC

from msgspec.structs import replace

from scheduler.core import requests as r
from scheduler.core.definitions import Definition
from scheduler.core.errors import RefusedError, at
from scheduler.core.graph import Graph
from scheduler.core.names import Kind, parse
from scheduler.core.partitions import template_of
from scheduler.core.reasons import command
from scheduler.core.records import TaskKey, version_key
from scheduler.core.selections import select_in
from scheduler.core.tasks import Task
from scheduler.core.units import labelled
from scheduler.operations.access import needs
from scheduler.operations.naming import (
    Filter,
    around_datasets,
    find_datasets,
    find_either,
    find_job,
    find_jobs,
)
from scheduler.operations.reports import details
from scheduler.operations.reports.states import jobs_matching
from scheduler.operations.snapshot import snapshot
from scheduler.operations.steering import choosing, following, holding
from scheduler.operations.workspace import Workspace
from scheduler.store import declared, memory, restored


@needs("reporter")
def notify(workspace: Workspace, names: Sequence[str], partitions: Sequence[str] = ()) -> r.Answer:
    root = str(workspace.root)
    near = around_datasets(workspace, names)
    graph = near.graph()
    found = [find_datasets(near, graph, name) for name in names]
    keys = [
        key
        for text, overlaps in found
        for key in _notified(graph, root, text, overlaps, partitions)
    ]
    wish = r.Notify(tuple(dict.fromkeys(keys)), _calling_run(workspace))
    return _ask(workspace, wish, command("notify", *(text for text, _ in found)))


@needs("operator")
def set_paused(
    workspace: Workspace,
    names: Sequence[str],
    only: Filter,
    partitions: Sequence[str],
    paused: bool,
) -> list[str]:
    """Returns the jobs or partitions that this changes. Resuming a job resumes all of it.

    After a restore, what was paused before it is resumed only by name.
    """
    chosen = _chosen(workspace, names, only)
    held: dict[int, set[str]] = {definition.job_id: set() for definition in chosen}
    for task in _selected(workspace, chosen, partitions) if partitions else ():
        held[task.key.job_id].add(task.key.partition)
    changed, labels = [], []
    with workspace.store.write(workspace.author) as tx:
        current = declared.load_part(tx.connection, held.keys())
        jobs = [each for each in current.jobs.values() if each.job_id in held]
        if current.restored and not (paused or partitions):
            freed = jobs if names else [each for each in jobs if each.paused_by_restore]
            restored.resume(tx, current, freed)
            labels = [each.name for each in freed if each.paused_by_restore]
            jobs = [each for each in freed if not each.paused_by_restore]
        for old in jobs:
            if (new := _paused(old, held[old.job_id], paused)) != old:
                declared.set_paused(tx, old, new)
                changed.append(new)
                parts = sorted({*old.paused_partitions} ^ {*new.paused_partitions})
                labels += [labelled(new.name, part) for part in parts] if partitions else [new.name]
    workspace.ring()
    following.stop_unwanted_streams(workspace, changed if paused else ())
    return labels


@needs("operator")
def cancel(
    workspace: Workspace, names: Sequence[str], only: Filter, partitions: Sequence[str] = ()
) -> r.Answer:
    """Stop jobs, some of their partitions or one run, and wait until the processes are gone."""
    if len(names) == 1 and names[0].isdecimal() and names[0] not in workspace.definitions().jobs:
        return cancel_run(workspace, int(names[0][:18]))
    following.record_ended_runs(workspace)
    chosen = _chosen(workspace, names, only)
    keys = [TaskKey(definition.job_id) for definition in chosen]
    if partitions:
        keys = [task.key for task in _selected(workspace, chosen, partitions)]
    return _ask(workspace, r.Cancel(tuple(keys)), command("cancel", *names))


@needs("operator")
def cancel_run(workspace: Workspace, run_id: int) -> r.Answer:
    details.run(workspace, run_id)
    with workspace.store.read() as connection:
        live = tuple(key for key, each in memory.live_run_ids(connection).items() if each == run_id)
    return _ask(workspace, r.Cancel(live, run_id), command("cancel", str(run_id)))


@needs("operator")
def accept(
    workspace: Workspace,
    partitions: Sequence[str],
    *,
    job: str | None,
    dataset: str | None,
    either: str | None,
) -> r.Answer:
    """The outputs of a failed job, or a dataset that its checks hold."""
    given = [name for name in (job, dataset, either) if name is not None]
    if len(given) != 1:
        raise RefusedError('say what to accept: give either "job" or "dataset".')
    is_job = job or (either and find_either(workspace, workspace.graph(), either)[0] == "job")
    return (_accept_job if is_job else holding.waive)(workspace, given[0], partitions)


def _accept_job(workspace: Workspace, name: str, partitions: Sequence[str]) -> r.Answer:
    board = snapshot(workspace, autonomous=False, glance=False).board
    definition = find_job(board.definitions, name)
    selection = choosing.selection_for(definition, partitions)
    failed = choosing.failed(board.wiring.rosters[definition.job_id])
    if not (tasks := [task for task in failed if selection.admits(task.partition)]):
        raise RefusedError(
            f'job "{definition.name}" has not failed{" there" if partitions else ""}, so there is '
            f"nothing to accept. See `{command('why', definition.name)}`."
        )
    # A partition may be given up on, as when its input was bad and has been taken away.
    for output in (d.name for task in tasks if not task.key.partition for d in task.writes):
        if output.kind in (Kind.FILE, Kind.FOLDER) and not os.path.exists(output.base_path):
            raise RefusedError(
                f'job "{definition.name}" left no {output.text} to accept. '
                f"Put it in place, or run `{command('rerun', definition.name)}`."
            )
    wish = r.Accept(tuple(task.key for task in tasks))
    return _ask(workspace, wish, command("accept", definition.name))


def _ask(workspace: Workspace, wish: r.Wish, words: str) -> r.Answer:
    return following.answer_to(workspace, following.ask(workspace, wish, words))


def _chosen(workspace: Workspace, names: Sequence[str], only: Filter) -> list[Definition]:
    if names and not only:
        with workspace.store.read() as connection:
            return find_jobs(connection, names)
    only.check(workspace.definitions())
    return jobs_matching(workspace, names, only)


def _selected(
    workspace: Workspace, chosen: Sequence[Definition], partitions: Sequence[str]
) -> list[Task]:
    board = snapshot(workspace, autonomous=False).board
    return [
        task
        for definition in chosen
        for task in choosing.selected(
            board,
            board.wiring.rosters[definition.job_id],
            choosing.selection_for(definition, partitions),
        )
    ]


def _paused(old: Definition, partitions: set[str], paused: bool) -> Definition:
    if not partitions:
        kept = old.paused_partitions if paused else ()
        return replace(old, paused=paused, paused_partitions=kept, paused_by_restore=False)
    if old.paused and not paused:
        raise RefusedError(f'all of job "{old.name}" is paused. Resume it without --partition.')
    held = (
        {*old.paused_partitions, *partitions} if paused else {*old.paused_partitions} - partitions
    )
    return replace(old, paused_partitions=tuple(sorted(held)))


def _notified(
    graph: Graph, root: str, text: str, overlapping: Sequence[str], partitions: Sequence[str]
) -> list[str]:
    """The version keys of all that shares data with a name, or with those partitions of it."""
    keyed = next(filter(template_of, [text, *overlapping]), text)
    named = [graph.links.get(text) or parse(text, root)]
    with at(f'dataset "{text}": --partition'):
        template, selection = template_of(keyed), select_in(keyed, partitions)
        if template and selection:
            spelled = selection.spelled_out(template.grain, UTC)
            named = [template.name_of(partition, root) for partition in spelled]
        elif template_of(text) and not named[0].is_local:
            raise RefusedError("it is missing. Say which partition has changed.")
    keys = [version_key(other, part.text) for name in named for other, part in graph.touched(name)]
    if not keys:
        raise RefusedError(f'"{text}" is no partition of {overlapping[0]}. Check its keys.')
    return keys


def _calling_run(workspace: Workspace) -> int | None:
    """The live run from inside which this command was called."""
    claimed = os.environ.get("SCHED_RUN_ID", "")
    if os.environ.get("SCHED_WORKSPACE") != str(workspace.root):
        return None
    with workspace.store.read() as connection:
        live = memory.live_run_ids(connection).values()
    return next((run_id for run_id in live if str(run_id) == claimed), None)
