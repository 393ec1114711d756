"""Reading a job's SQL file."""

from scheduler.core.errors import exiting_on_trouble
from scheduler.datasets.sql_files import read_sql
from scheduler.operations.sql.runner import steps_in


def statements_in(path: str, dialect: str) -> list[tuple[list[str], list[str]]]:
    """Each as the text around its parameters, and their values. Exits if the file cannot be run."""
    with exiting_on_trouble():
        return [step.bound for step in steps_in(path, read_sql(".", path), dialect)]
