"""Where a dataset's data is, in a form that can be handed to another process."""

import re
from collections.abc import Mapping, Sequence

from msgspec import Struct

from scheduler.core.dataset_settings import DatasetSettings
from scheduler.core.definitions import Connection, Definitions
from scheduler.core.errors import RefusedError, nearest
from scheduler.core.names import Name, parse
from scheduler.core.reasons import command
from scheduler.core.selections import Selection, select_in
from scheduler.datasets.aliases import proper_name
from scheduler.datasets.remote.stores import PACKAGES, scheme_of
from scheduler.datasets.tables import connection_name, table_of

_FORMATS = {
    **dict.fromkeys(("csv", "tsv", "tab", "psv"), "csv"),
    **dict.fromkeys(("parquet", "pq"), "parquet"),
    **dict.fromkeys(("jsonl", "ndjson", "json"), "jsonl"),
}
_COMPRESSED = re.compile(r"\.(gz|zst|bz2|xz)$")


class DataError(RefusedError):
    """The data cannot be read. Its text may quote values, and `plain`, for viewers, never does."""

    def __init__(self, message: str, plain: str | None = None) -> None:
        super().__init__(message)
        self.plain = plain or message


class MissingDataError(DataError):
    """There is no such file or table, or no file of that partition."""


class Source(Struct, frozen=True, omit_defaults=True):
    #: Canonical, with its keys still in it.
    name: str
    root: str
    settings: DatasetSettings = DatasetSettings()
    #: That of a table.
    connection: Connection | None = None
    #: Each as after `--partition`, of which a partition's own text is one form. None: all.
    partitions: tuple[str, ...] = ()
    #: The file or folder that is about to be published under the name, and is read in its place.
    staged: str | None = None

    @property
    def parsed(self) -> Name:
        return parse(self.name, self.root)

    @property
    def selection(self) -> Selection:
        try:
            return select_in(self.name, self.partitions)
        except RefusedError as error:
            raise DataError(f"{self.name}: {error}") from None

    def setting(self, *words: str) -> str:
        """The command that gives it a setting, for messages."""
        return f"`{command('dataset', 'set', self.name, *words)}`"


def source_of(
    name: str, definitions: Definitions, root: str, partition: str = "", staged: str | None = None
) -> Source:
    return source_among(name, definitions, root, [partition] if partition else [], staged)


def source_among(
    name: str,
    definitions: Definitions,
    root: str,
    partitions: Sequence[str],
    staged: str | None = None,
) -> Source:
    settings = definitions.datasets.get(name, DatasetSettings())
    proper = proper_name(name, definitions.connections)
    connection = definitions.connections.get(connection_name(parse(proper, root)) or "")
    return Source(proper, root, settings, connection, tuple(partitions), staged)


def can_read(
    name: str, connections: Mapping[str, Connection], settings: DatasetSettings | None = None
) -> bool:
    """Judged by the name alone, so a folder may still turn out to hold no data files."""
    return obstacle(name, connections, settings) is None


def obstacle(
    name: str, connections: Mapping[str, Connection], settings: DatasetSettings | None = None
) -> str | None:
    """Why a dataset of this name cannot be read, with the remedy."""
    parsed = parse(proper_name(name, connections), "/")
    if called := connection_name(parsed):
        if called not in connections:
            remedy = f"Add it with `sched connection add {called} URL`."
            return f'there is no connection "{called}". {nearest(called, connections, remedy)}'
        if not connections[called].url:
            return f'connection "{called}" has no URL. Give it one with `sched connection add`.'
        if table_of(parsed, None) is None:
            return f"it names no one table. Write it like db://{called}/TABLE/COLUMN={{date}}."
        return None
    if not parsed.is_local and scheme_of(parsed) not in PACKAGES:
        return "it is neither a file nor a table of a connection, so there is nothing to read."
    has_ending = re.search(r"\.[A-Za-z]\w*$", name)
    if has_ending and not format_of(name) and not (settings and settings.format):
        return (
            "its name does not end in .csv, .tsv, .parquet or .jsonl. If it is one of those, "
            f"say which with `{command('dataset', 'set', name, '--format', 'csv')}`."
        )
    return None


def format_of(path: str) -> str | None:
    return _FORMATS.get(_COMPRESSED.sub("", path.lower()).rpartition(".")[2])


def compression_of(path: str) -> str | None:
    ending = _COMPRESSED.search(path.lower())
    return ending[1] if ending else None
