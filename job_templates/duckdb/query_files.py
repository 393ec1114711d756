"""Runs the job's query over its input files, and writes the result to its output."""

import re
import sys

import job_context as job
import job_data_files

from scheduler.plumbing import statements_in


def main() -> None:
    *setup, (query, values) = statements_in(job.setting("script"), "duckdb")
    with job_data_files.scratch_database() as connection:
        for number, paths in enumerate(files_of_each_input(), 1):
            view = "input" if number == 1 else f"input_{number}"
            job_data_files.make_view(connection, view, paths)
        for pieces, its_values in setup:
            connection.execute("?".join(pieces), its_values)
        rows = job_data_files.write(connection, "?".join(query), values, job.only_output())
    job.report(rows_written=rows)


def files_of_each_input() -> list[list[str]]:
    """Taken from sched's list, which leaves out hidden files and days outside a window."""
    paths = list(dict.fromkeys(job.listed("SCHED_INPUT_LIST")))
    inputs = job.locations("SCHED_INPUT")
    if len(inputs) == 1:
        return [paths]
    groups = [[path for path in paths if lies_in(location, path)] for location in inputs]
    if strays := set(paths).difference(*groups):
        sys.exit(f"Cannot tell which input {min(strays)} is part of. Give this job a single -i.")
    return groups


def lies_in(location: str, path: str) -> bool:
    """A window's location has one of its partitions on each line."""
    wildcards = {"**/": "(?:.*/)?", "*": "[^/]*", "\n": "|"}
    parts = re.split(r"(\*\*/|\*|\n)", location)
    pattern = "".join(wildcards.get(part) or re.escape(part) for part in parts)
    return re.fullmatch(f"(?:{pattern})(?:/.*)?", path) is not None


if __name__ == "__main__":
    main()
