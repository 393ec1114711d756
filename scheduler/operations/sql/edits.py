"""SQL files that were edited after their jobs were defined."""

import os
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from scheduler.core.definitions import Job
from scheduler.core.errors import RefusedError
from scheduler.core.graph import Graph
from scheduler.core.names import parse
from scheduler.core.reasons import command
from scheduler.core.tasks import reach
from scheduler.core.trie import Trie
from scheduler.core.units import listed
from scheduler.datasets.sql_files import read_sql
from scheduler.operations.definitions.drafts import Draft, Written
from scheduler.operations.paths import Folder
from scheduler.operations.sql.datasets import SqlDatasets
from scheduler.operations.sql.drafts import is_stale
from scheduler.operations.workspace import Workspace
from scheduler.store import history


def draft_for(workspace: Workspace, named: Collection[str], *, upwards: bool) -> Draft | None:
    """The edits of these jobs, and of those above or below them before or after an edit.

    With no names, those of all that data triggers.
    """
    current = workspace.definitions()
    datasets = SqlDatasets(workspace, current)
    stale = {
        n: d.job for n, d in current.jobs.items() if not d.paused and is_stale(d.job, datasets)
    }
    if not stale:
        return None
    named = named or [name for name, d in current.jobs.items() if d.job.rule != "manual"]
    edited = {name: _as_edited(job, datasets) for name, job in stale.items()}
    related = _related(workspace.graph(), edited, named, datasets.root, upwards=upwards)
    top = Folder(datasets.root, datasets.root)
    jobs = [_reread(name, job, top) for name, job in stale.items() if name in related]
    return Draft(jobs=jobs) if jobs else None


def check_before_running(definition_id: int, text: str) -> None:
    """Refuse an edit that reaches past the datasets for which the run has waited and is locked."""
    from scheduler.operations.sql.jobs import with_datasets_of  # slow to import

    root = Path(os.environ["SCHED_WORKSPACE"])
    workspace = Workspace(root, root)
    with workspace.store.read() as connection:
        old = history.definition(connection, definition_id)
    datasets = SqlDatasets(workspace, workspace.definitions(), [old])
    new, gaps = with_datasets_of(text, old.as_declared(), datasets)
    changes = {
        "now reads": [text for text in new.inputs if text not in old.inputs + old.outputs],
        "now writes": [text for text in new.outputs if text not in old.outputs],
        "no longer writes": [text for text in old.outputs if text not in new.outputs],
    }
    said = " and ".join(f"{verb} {listed(texts)}" for verb, texts in changes.items() if texts)
    if gaps or said:
        what = gaps[0] if gaps else f"{old.sql} {said}."
        rerun = command("rerun", os.environ["SCHED_JOB"])
        raise RefusedError(f"{what} Nothing was run, since it was edited. Take it up: `{rerun}`.")


def _as_edited(job: Job, datasets: SqlDatasets) -> Job:
    """As far as it can be read. The rest is reported if the job turns out to matter."""
    from scheduler.operations.sql.jobs import with_datasets_of

    assert job.sql
    with suppress(RefusedError):
        return with_datasets_of(read_sql(datasets.root, job.sql), job.as_declared(), datasets)[0]
    return job


def _related(
    graph: Graph, edited: Mapping[str, Job], named: Collection[str], root: str, *, upwards: bool
) -> set[str]:
    """On names, since a graph of the edited jobs could not be built if they form a cycle."""
    jobs = {**graph.jobs, **edited}

    def sides(job: Job) -> tuple[Sequence[str], Sequence[str]]:
        return (job.reads, job.outputs) if upwards else (job.outputs, job.reads)

    far: Trie[str] = Trie()
    for name, job in jobs.items():
        for text in sides(job)[1]:
            far.add(graph.links.get(text) or parse(text, root), name)

    def neighbours(name: str) -> list[str]:
        near = (graph.links.get(text) or parse(text, root) for text in sides(jobs[name])[0])
        return [*(graph.upstream if upwards else graph.downstream)[name], *far.overlapping(*near)]

    return reach(named, neighbours)


def _reread(name: str, job: Job, top: Folder) -> Written:
    assert job.sql
    values = {"sql": top.spell_path(job.sql)}
    return Written(name, values, top, lambda _: f'job "{name}", as edited', amends=True)
