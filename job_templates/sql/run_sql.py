"""Runs the job's SQL file on its connection: all of it, or none."""

import sys

import job_context as job
import job_database
import job_sql


def main() -> None:
    script = job.setting("script")
    written = deleted = 0
    with job_database.transaction() as database:
        for statement in job_sql.read(script, job.parameters(), database.dialect):
            try:
                rows = database.execute(statement.pieces, statement.values)
            except Exception:
                print(f"{script}:{statement.line}: this statement failed.", file=sys.stderr)
                raise
            if statement.pieces[0].upper().startswith("DELETE"):
                deleted += rows
            else:
                written += rows
    job.report(rows_written=written, rows_deleted=deleted)


if __name__ == "__main__":
    main()
