"""Deriving jobs' datasets, and their column lineage, from their SQL files. This loads sqlglot."""

import os
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from functools import partial

from msgspec.structs import replace

from scheduler.core.definitions import Derivation, Job
from scheduler.core.errors import RefusedError, at
from scheduler.core.findings import Finding
from scheduler.core.graph import Graph
from scheduler.core.layout import Layout
from scheduler.core.names import escape
from scheduler.core.units import listed, printable
from scheduler.datasets.sql_files import digest_of, is_edited, read_sql
from scheduler.lineage.sql import read_script
from scheduler.lineage.sql.parameters import TIME_KEYS, used_among
from scheduler.lineage.sql.results import Problem, Script
from scheduler.operations.sql.datasets import SqlDatasets, dialect_of
from scheduler.operations.sql.relations import holds_secret

#: Writers of one table have no order, and two that create it differently would never agree.
_MOST_PASSES = 3
_MOST_NAMED = 8


def derive(job: Job, datasets: SqlDatasets) -> tuple[Job, list[str]]:
    """The declared job with the datasets of its file, and what is worth saying about that."""
    assert job.sql
    assert job.connection
    if not (job.command or datasets.connections[job.connection].url):
        raise RefusedError(
            f'connection "{job.connection}" has no URL to run it on. Give it one with '
            f"`sched connection add {job.connection} URL`, or give the job a command."
        )
    # A template's starter file, which a dry run does not write.
    is_to_come = escape(job.sql) in job.code and not os.path.exists(f"{datasets.root}/{job.sql}")
    text = "" if is_to_come else read_sql(datasets.root, job.sql)
    derived, gaps = with_datasets_of(text, job, datasets)
    if gaps and not (job.inputs or job.outputs):
        raise RefusedError(
            f"{gaps[0]} Not all of the job's datasets are known, so either change the SQL, or "
            "declare them with -i and -o (inputs and outputs)."
        )
    notes = [f"{gap} Only what is declared stands for it." for gap in gaps[:_MOST_NAMED]]
    return derived, [*notes, *_unbound_keys(text, derived)]


def with_datasets_of(text: str, job: Job, datasets: SqlDatasets) -> tuple[Job, list[str]]:
    """Also returns the gaps in what is known, each as a sentence with its place."""
    assert job.connection
    dialect = dialect_of(datasets.connections[job.connection])
    with at(f"{job.sql}"):
        script = read_script(text, dialect, columns=False)
        read, written = datasets.touched(script, job.connection, job.cwd)
    # Reading all of a table while it writes one partition would have each start the others.
    inputs = tuple(name for name in read if not datasets.overlaps(name, job.reads + job.outputs))
    outputs = tuple(name for name in written if not datasets.overlaps(name, job.outputs))
    derivation = Derivation(digest_of(text), dialect, inputs, outputs)
    derived = replace(
        job, inputs=job.inputs + inputs, outputs=job.outputs + outputs, derivation=derivation
    )
    return derived, [f"{job.sql}:{line}: {error}" for line, error in _gaps(script, text)]


def in_words(job: Job) -> str:
    """What was derived."""
    sides = {"reads": job.derivation.inputs, "writes": job.derivation.outputs}
    said = [f"{verb} {listed(texts, _MOST_NAMED)}" for verb, texts in sides.items() if texts]
    if said:
        return f"Its SQL {', and '.join(said)}."
    return f"Its SQL names no {'other ' if job.reads or job.outputs else ''}dataset."


def column_lineage(
    jobs: Mapping[str, Job], fresh: Collection[str], graph: Graph, datasets: SqlDatasets
) -> dict[str, Finding]:
    """Of the `fresh` jobs, and of those whose `*` the columns that these create now expand."""
    touching = defaultdict(set)
    for name in (name for name in graph.order if jobs[name].sql):
        for text in (*graph.jobs[name].reads, *graph.jobs[name].outputs):
            for other in graph.overlaps[text]:
                touching[other].add(name)
    found, due = {}, set(fresh)
    for name in graph.order * _MOST_PASSES:
        if name in due and not is_edited(datasets.root, jobs[name]):
            found[name] = Finding("sql", name, is_whole=True)
            for text in _add_columns(found[name], jobs[name], datasets):
                due |= touching[text]
        due.discard(name)
    return found


def _add_columns(finding: Finding, job: Job, datasets: SqlDatasets) -> set[str]:
    assert job.sql
    assert job.connection
    schemas = partial(datasets.columns_of, connection=job.connection, cwd=job.cwd)
    script = read_script(read_sql(datasets.root, job.sql), job.derivation.dialect, schemas=schemas)
    return datasets.add_columns(finding, script, job.connection, job.cwd)


def _gaps(script: Script, text: str) -> list[Problem]:
    gaps = [Problem(line, f"{printable(error).rstrip('.')}.") for line, error in script.problems]
    for relation in script.unresolved:
        error = f'the name "{printable(relation.name)}" holds a placeholder.'
        gaps.append(Problem(_line_of(relation.name, text), error))
    for relation in filter(holds_secret, (*script.inputs, *script.outputs)):
        error = "an address holds a password or a signature, so it cannot name a dataset."
        gaps.append(Problem(_line_of(relation.name, text), error))
    return sorted(gaps)


def _line_of(name: str, text: str) -> int:
    """Where a dotted name first stands, or else the longest of its parts that is there."""
    spellings = (name, *sorted(name.split("."), key=lambda part: ("{" not in part, -len(part))))
    folded = text.lower()
    start = next((at for each in spellings if (at := folded.find(each.lower())) >= 0), 0)
    return folded.count("\n", 0, start) + 1


def _unbound_keys(text: str, job: Job) -> Iterator[str]:
    given = {grain.name.lower() for grain in Layout(job).grains}
    given |= {name.removeprefix("PARAM_").lower() for name in job.env if name.startswith("PARAM_")}
    used = set() if job.command else used_among(TIME_KEYS, text, job.derivation.dialect)
    for key in (key for key in TIME_KEYS if key in used - given):
        table = next(iter(job.derivation.outputs), f"db://{job.connection}/TABLE")
        yield f"Its :{key} has no value. Partition an output, like -o '{table}/{key}={{{key}}}'."
