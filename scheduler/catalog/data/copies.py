"""Streaming a table's keys into DuckDB, to meet data that lies elsewhere."""

import csv
from collections.abc import Iterable, Sequence
from functools import partial

from sqlalchemy import column, select, table

from scheduler.catalog.data.duck import Scratch, columns_of, fields_of, literal
from scheduler.catalog.data.shapes import Column, Data, Row, exact
from scheduler.datasets.tables import quoted

_NULL = "\\N (null)"


def copied(data: Data, keys: Sequence[str], scratch: Scratch) -> Data:
    """Every row, so that violations can be counted, but only these columns."""
    columns = list({each.path: each for each in map(data.column, keys)}.values())
    name = scratch.new_name()
    path = f"{scratch.folder}/{name}"
    data.session.run(select(*(each.value for each in columns)), partial(_write, path))
    texts = ", ".join(f"{literal(each.path)}: 'VARCHAR'" for each in columns)
    rows = (
        f"read_csv({literal(path)}, auto_detect = false, header = false, columns = {{{texts}}}, "
        f"""delim = ',', quote = '"', escape = '"', nullstr = {literal(_NULL)})"""
    )
    values = ", ".join(f"{_typed(each, rows, scratch)} AS {quoted(each.path)}" for each in columns)
    scratch.ask(f"CREATE TEMP TABLE {name} AS SELECT {values} FROM {rows}")
    types = scratch.types_of(f"FROM {name}")
    copy = table(name, *(column(exact(each)) for each in types))
    return Data(data.source, scratch, copy, columns_of(copy, types), fields_of(types))


def _write(path: str, _names: Sequence[str], rows: Iterable[Row]) -> None:
    with open(path, "w", encoding="utf-8", errors="backslashreplace", newline="") as file:
        writer = csv.writer(file, quoting=csv.QUOTE_ALL, lineterminator="\n")
        writer.writerows([_NULL if value is None else value for value in row] for row in rows)


def _typed(key: Column, rows: str, scratch: Scratch) -> str:
    """SQLite holds anything in any column, so the values decide."""
    value = quoted(key.path)
    whole = f"CASE WHEN regexp_full_match({value}, '-?[0-9]+') THEN {value} END"
    casts = {
        "number": [f"TRY_CAST({whole} AS HUGEINT)", f"TRY_CAST({value} AS DOUBLE)"],
        "time": [f"TRY_CAST({value} AS TIMESTAMPTZ)", f"TRY_CAST({value} AS TIME)"],
    }
    for cast in casts.get(key.kind, ()):
        if scratch.ask(f"SELECT count({cast}) = count({value}) FROM {rows}")[0][0]:
            return cast
    return value
