"""Reading and writing CSV, JSON and Parquet files with DuckDB."""

import glob
import os
import re
import sys
import tempfile
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import job_context as job

try:
    import duckdb
except ImportError:
    sys.exit(f"This job needs DuckDB. Install it with: {sys.executable} -m pip install duckdb")

_FORMATS = {"parquet": "parquet", "json": "json", "jsonl": "json", "ndjson": "json"}

# Left to guess, the sniffer drops leading rows that do not fit, and those that begin with #.
_EVERY_ROW = (
    "header = true, skip = 0, comment = '', strict_mode = true, ignore_errors = false, "
    "sample_size = -1, hive_partitioning = false"
)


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


def make_view(
    connection: Any, view: str, paths: Sequence[str], as_text: Collection[str] = ()
) -> None:
    """Show files as one table, columns matched by name. CSV columns in `as_text` stay text."""
    # Such as Spark's _SUCCESS, beside the data.
    paths = [p for p in paths if not os.path.basename(p).startswith("_") or os.path.getsize(p)]
    formats = {_FORMATS.get(ending_of(path), "csv") for path in paths}
    if len(formats) != 1:
        found = " and ".join(sorted(formats)) or "no"
        sys.exit(f"The input has {found} files. Narrow it to one format, like raw/*.csv.")
    kind = formats.pop()
    # A view takes no parameters, but it can read variables.
    connection.execute(f"SET VARIABLE {view}_paths = ?", [[glob.escape(path) for path in paths]])
    options = [f"getvariable('{view}_paths')", "union_by_name = true"]
    if kind == "json":
        options.append("sample_size = -1")
    elif kind == "csv":
        options.append(_EVERY_ROW)
        names = {name for path in paths for name in _header_of(connection, path)}
        if texts := {name: "VARCHAR" for name in names if name.lower() in as_text}:
            connection.execute(f"SET VARIABLE {view}_types = ?", [texts])
            options.append(f"types = getvariable('{view}_types')")
    connection.execute(f"CREATE TEMP VIEW {view} AS FROM read_{kind}({', '.join(options)})")


def write(connection: Any, query: str, values: Sequence[Any], path: str) -> int:
    """Write a query's result in the format that the path ends in. Returns its rows."""
    ending = ending_of(path)
    options = f"FORMAT {_FORMATS.get(ending, 'csv')}" + (", DELIM '\t'" if ending == "tsv" else "")
    # COPY takes no parameter for its target.
    target = path.replace("'", "''")
    copy = f"COPY (\n{query}\n) TO '{target}' ({options})"
    return int(connection.execute(copy, values).fetchone()[0])


def _header_of(connection: Any, path: str) -> list[str]:
    if not os.path.getsize(path):
        sys.exit(f"{path} is empty, without even a header. Deliver it again, or remove it.")
    described = connection.execute(f"DESCRIBE FROM read_csv(?, {_EVERY_ROW})", [glob.escape(path)])
    names = [row[0] for row in described.fetchall()]
    # Where rows differ in length, the sniffer's last resort is to split none of them.
    if len(names) == 1 and re.search(r"[,;|\t]", names[0]):
        sys.exit(f"{path}: its rows do not all have the columns of its header. Repair the file.")
    return names
