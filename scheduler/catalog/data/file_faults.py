"""Saying what DuckDB found wrong with a file, in terms of the file and of the remedy."""

import re
from collections.abc import Sequence

from scheduler.catalog.data.failures import failure
from scheduler.catalog.data.listing import File
from scheduler.catalog.data.source import DataError, Source

_LINE = re.compile(r"CSV Error on Line: (\d+)")
#: DuckDB passes over empty lines, and then counts one too many.
_RECORD = re.compile(r"in (?:line|record/value) (\d+)")
_WIDTHS = re.compile(r"Expected Number of Columns: (\d+) Found: (\d+)")


def fault_among(files: Sequence[File], source: Source, error: Exception) -> DataError:
    text = str(error)
    named = (f for f in files if re.search(rf"{re.escape(f.location)}(?![\w.])", text))
    if file := next(named, files[0] if len(files) == 1 else None):
        return fault_in(file, source, error)
    return failure(source, error)


def fault_in(file: File, source: Source, error: Exception) -> DataError:
    """None of these messages quotes the data."""
    text = str(error)
    if not (cause := _cause(text, source)):
        return failure(source, error)
    line = None if "--encoding" in cause else _LINE.search(text)
    return DataError(f"{file.name}:{line[1]}: {cause}" if line else f"{file.name}: {cause}")


def _cause(text: str, source: Source) -> str | None:
    if "byte order mark" in text:
        return f"it begins with a BOM. Run {source.setting('--encoding', 'utf-8-sig')}."
    if re.search(r"Invalid unicode|[Ii]nvalid (UTF|utf)-8|UTF-(16|32) encoding", text):
        return (
            f"it is not UTF-8. Name its encoding, as in {source.setting('--encoding', 'utf-16')} "
            'for what Windows calls "Unicode", or cp1252 for its "ANSI".'
        )
    if widths := _WIDTHS.search(text):
        which = "more" if int(widths[2]) > int(widths[1]) else "fewer"
        return (
            f"this row has {which} values than the {widths[1]} of the header. Repair or remove "
            "it. If the file was split wrongly, set its --delimiter or --header-line."
        )
    if "unterminated quote" in text:
        return 'a value in quotes does not end. Close it, and write "" for a quote inside it.'
    if "Maximum line size" in text or "maximum_object_size" in text:
        return "a row is over 16 MB. Look for a quote that is never closed, or use Parquet."
    if "state machine reached an invalid state" in text:
        return (
            "it mixes Windows and Unix line endings. Save it with one kind, or have them evened "
            f"out with {source.setting('--encoding', 'utf-8')}."
        )
    if "Error when sniffing" in text:
        remedy = source.setting("--delimiter", ",")
        return f"it cannot be read as CSV. Check its quotes, or run {remedy}."
    if "Malformed JSON" in text:
        which = f"record {int(record[1]) - 1}" if (record := _RECORD.search(text)) else "it"
        return f"{which} is not valid JSON. Write one object on each line."
    if re.search(r"No magic bytes|too small to be a Parquet", text):
        return "it is not a whole Parquet file. Deliver it again."
    return None
