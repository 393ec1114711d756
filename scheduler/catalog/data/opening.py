"""Opening one dataset, or two so that a query can join them."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import TYPE_CHECKING

from scheduler.catalog.data.failures import failure
from scheduler.catalog.data.sessions import Database, database_of
from scheduler.catalog.data.shapes import Data, Need
from scheduler.catalog.data.source import DataError, Source, obstacle
from scheduler.catalog.data.tables import table_data
from scheduler.datasets.tables import connection_name

if TYPE_CHECKING:
    from scheduler.catalog.data.duck import Scratch


@contextmanager
def open_data(source: Source, need: Need = "both") -> Iterator[Data]:
    with ExitStack() as stack:
        with _failing_as(source):
            data = _opened(source, stack, need)
        yield data


@contextmanager
def together(
    data: Data, keys: Sequence[str], other: Source, other_keys: Sequence[str]
) -> Iterator[tuple[Data, Data]]:
    """Both in one session. A table that has to be copied into DuckDB keeps only its keys."""
    with ExitStack() as stack:
        with _failing_as(other):
            pair = _paired(data, keys, other, other_keys, stack)
        yield pair


def _opened(source: Source, stack: ExitStack, need: Need) -> Data:
    _refuse_unreadable(source)
    if source.connection:
        return table_data(source, stack.enter_context(database_of(source)))
    from scheduler.catalog.data.files import files_data

    return files_data(source, _scratch(source, stack), need)


def _paired(
    data: Data, keys: Sequence[str], other: Source, other_keys: Sequence[str], stack: ExitStack
) -> tuple[Data, Data]:
    _refuse_unreadable(other)
    if isinstance(data.session, Database) and other.connection == data.source.connection:
        return data, table_data(other, data.session)
    from scheduler.catalog.data.copies import copied
    from scheduler.catalog.data.duck import Scratch
    from scheduler.catalog.data.files import files_data

    if isinstance(data.session, Scratch):
        scratch = data.session
    else:
        scratch = _scratch(other, stack)
        data = copied(data, keys, scratch)
    if other.connection:
        return data, copied(_opened(other, stack, "rows"), other_keys, scratch)
    return data, files_data(other, scratch, "rows")


def _scratch(source: Source, stack: ExitStack) -> "Scratch":
    from scheduler.catalog.data.duck import open_scratch

    scratch = stack.enter_context(open_scratch())
    scratch.explain = partial(failure, source)
    return scratch


def _refuse_unreadable(source: Source) -> None:
    called = connection_name(source.parsed)
    connections = {called: source.connection} if called and source.connection else {}
    if reason := obstacle(source.name, connections, source.settings):
        raise DataError(f"cannot read {source.name}: {reason}")


@contextmanager
def _failing_as(source: Source) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # each driver and file system has errors of its own
        raise failure(source, error) from None
