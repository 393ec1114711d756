"""Reading and writing CSV, JSON and Parquet files with DuckDB."""

import re
import sys
import tempfile
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any

import duckdb
import job_context as job

_FORMATS = {"parquet": "parquet", "json": "json", "jsonl": "json", "ndjson": "json"}


@contextmanager
def scratch_database() -> Iterator[Any]:
    """An empty database that spills to disk. What it refuses ends the job, in its words."""
    with tempfile.TemporaryDirectory() as spill:
        config: Any = {"autoinstall_known_extensions": False, "temp_directory": spill}
        try:
            with duckdb.connect(config=config) as connection:
                yield connection
        except duckdb.Error as error:
            job.fail(error)


def ending_of(path: str) -> str:
    return re.sub(r"\.(gz|zst)$", "", path.lower()).rpartition(".")[2]


def files_of_each_input() -> dict[int, list[str]]:
    """By number. Taken from sched's list, which has no hidden files or days outside a window."""
    paths = list(dict.fromkeys(job.listed("SCHED_INPUT_LIST")))
    inputs = job.locations("SCHED_INPUT")
    if len(inputs) == 1:
        return {1: paths}
    groups = [[path for path in paths if _lies_in(location, path)] for location in inputs]
    if strays := set(paths).difference(*groups):
        sys.exit(f"Cannot tell which input {min(strays)} is part of. Give this job a single -i.")
    return dict(enumerate(groups, 1))


def _lies_in(location: str, path: str) -> bool:
    """A window's location has one of its partitions on each line."""
    wildcards = {"**/": "(?:.*/)?", "*": "[^/]*", "\n": "|"}
    parts = re.split(r"(\*\*/|\*|\n)", location)
    pattern = "".join(wildcards.get(part) or re.escape(part) for part in parts)
    return re.fullmatch(f"(?:{pattern})(?:/.*)?", path) is not None


@contextmanager
def view_of(
    connection: Any, view: str, inputs: Mapping[int, Sequence[str]], **untyped: Collection[str]
) -> Iterator[None]:
    """Show these inputs' files as one table, with their columns matched by name."""
    from scheduler.plumbing.files import query_of_input  # slow to import, and exports need none

    with ExitStack() as stack:
        parts = [stack.enter_context(query_of_input(*each, **untyped)) for each in inputs.items()]
        connection.execute(f"CREATE TEMP VIEW {view} AS {' UNION ALL BY NAME '.join(parts)}")
        yield


def write(connection: Any, query: str, values: Sequence[Any], path: str) -> int:
    """Write a query's result in the format that the path ends in. Returns its rows."""
    ending = ending_of(path)
    options = f"FORMAT {_FORMATS.get(ending, 'csv')}" + (", DELIM '\t'" if ending == "tsv" else "")
    # COPY takes no parameter for its target.
    target = path.replace("'", "''")
    copy = f"COPY (\n{query}\n) TO '{target}' ({options})"
    return int(connection.execute(copy, values).fetchone()[0])
