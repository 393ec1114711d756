"""Done files: markers by which a writer says that a delivery is complete."""

import os
from collections.abc import Iterable

from scheduler.core.names import Kind, Name
from scheduler.datasets.files import Survey, stat_or_none


def awaited(
    done_file: str, marked_at: float | None, changed_at: Iterable[float], *, is_first: bool
) -> str | None:
    """Why changes cannot be taken yet. A marker left by the last delivery does not count."""
    if marked_at is None:
        return f"its marker {done_file} is not there yet"
    if not is_first and any(at > marked_at for at in changed_at):
        return f"its files are newer than its marker {done_file}"
    return None


def marked_at(name: Name, survey: Survey, done_file: str) -> float | None:
    """The marker lies in a folder, or beside a file."""
    is_folder = survey.is_folder or name.kind is Kind.GLOB
    folder = name.base_path if is_folder else os.path.dirname(name.base_path)
    status = stat_or_none(f"{folder}/{done_file}")
    return status.st_ctime if status else None
