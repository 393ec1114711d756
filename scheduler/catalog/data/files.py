"""A dataset's files as one view in DuckDB."""

from sqlalchemy import column, table

from scheduler.catalog.data.duck import Scratch, columns_of, fields_of, listed
from scheduler.catalog.data.listing import files_of, readable
from scheduler.catalog.data.shapes import Data, exact
from scheduler.catalog.data.source import Source


def files_data(source: Source, place: Scratch, *, schema_only: bool) -> Data:
    format_, found = files_of(source)
    files = [readable(file, format_, source.settings.encoding, place) for file in found]
    options = {
        "csv": "csv({}, header = true, skip = 0, comment = '', sample_size = -1",
        "jsonl": "json({}, sample_size = -1",
        "parquet": "parquet({}",
    }[format_].format(listed([file.pattern for file in files]))
    view = place.new_name()
    place.ask(f"CREATE VIEW {view} AS FROM read_{options}, union_by_name = true)")
    types = place.types_of(f"FROM {view}")
    rows = table(view, *(column(exact(name)) for name in types))
    return Data(source, place, rows, columns_of(rows, types), fields_of(types))
