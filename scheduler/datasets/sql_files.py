"""Reading a job's SQL file."""

from pathlib import Path
from typing import TYPE_CHECKING

from xxhash import xxh3_64_hexdigest

from scheduler.core.errors import RefusedError
from scheduler.core.units import format_size

if TYPE_CHECKING:
    from scheduler.core.definitions import Job

MAX_FILE_BYTES = 16 * 2**20


def read_sql(root: str, path: str) -> str:
    file = Path(root, path)
    try:
        if not file.is_file():
            raise RefusedError(f"{path}: there is no such file. Check the path.")
        if file.stat().st_size > MAX_FILE_BYTES:
            limit = format_size(MAX_FILE_BYTES)
            raise RefusedError(f"{path}: the file is over {limit}. Load data from a data file.")
        # Not as text, which would change the line ends inside a string.
        return file.read_bytes().decode("utf-8-sig")
    except OSError as error:
        raise RefusedError(f"{path}: cannot read it: {error.strerror}. Check its mode.") from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise RefusedError(f"{path}:{line}: that is not UTF-8. Save the file as UTF-8.") from None


def digest_of(text: str) -> str:
    return xxh3_64_hexdigest(text.encode())


def is_edited(root: str, job: "Job") -> bool:
    """Whether the job's SQL is no longer what its datasets were derived from."""
    try:
        return job.sql is not None and digest_of(read_sql(root, job.sql)) != job.derivation.digest
    except RefusedError:
        return True
