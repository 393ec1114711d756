"""Runs the job's query over its input files, and writes the result to its output."""

from contextlib import ExitStack

import job_context as job
import job_data_files

from scheduler.plumbing.sql import statements_in


def main() -> None:
    *setup, (query, values) = statements_in(job.setting("script"), "duckdb")
    with job_data_files.scratch_database() as connection, ExitStack() as views:
        for number, paths in job_data_files.files_of_each_input().items():
            view = "input" if number == 1 else f"input_{number}"
            views.enter_context(job_data_files.view_of(connection, view, {number: paths}))
        for pieces, its_values in setup:
            connection.execute("?".join(pieces), its_values)
        rows = job_data_files.write(connection, "?".join(query), values, job.only_output())
    job.report(rows_written=rows)


if __name__ == "__main__":
    main()
