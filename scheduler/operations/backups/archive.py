"""A backup's file: a gzipped tar of a manifest, the store as SQLite, and the rest of `.sched/`."""

import gzip
import io
import os
import shutil
import tarfile
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from fnmatch import fnmatchcase
from pathlib import Path
from typing import IO

import msgspec
from msgspec import Struct

from scheduler.core.errors import RefusedError
from scheduler.core.units import printable
from scheduler.store.belonging import NOTE_FILE, STORE_FILE

MANIFEST = "sched-backup.json"
FORMAT = 1

#: What lies in `.sched/` and means nothing elsewhere, or is a copy of something itself.
_LOCAL = (
    *(f"{STORE_FILE}*", f"{NOTE_FILE}*", MANIFEST, ".gitignore", "live", "*.lock", "*.tmp"),
    *("workers", "keeper.log", "reading-schemas", "backup-*.db*", "replaced-*"),
)
_LARGEST_MANIFEST_BYTES = 2**16
_CHUNK_BYTES = 2**20


class Manifest(Struct, frozen=True):
    format: int
    release: str
    at: float


def is_local(name: str) -> bool:
    """Of a name directly in `.sched/`."""
    return any(fnmatchcase(name, pattern) for pattern in _LOCAL)


class Writer:
    def __init__(self, tar: tarfile.TarFile) -> None:
        self._tar = tar

    def add_bytes(self, name: str, content: bytes) -> None:
        self._add(name, io.BytesIO(content), len(content), time.time())

    def add_file(self, name: str, path: Path) -> None:
        """As far as it is written now. One that is gone by now, as by pruning, is left out."""
        with suppress(FileNotFoundError), path.open("rb") as file:
            status = os.fstat(file.fileno())
            self._add(name, file, status.st_size, status.st_mtime)

    def _add(self, name: str, content: IO[bytes], size_bytes: int, changed_at: float) -> None:
        entry = tarfile.TarInfo(name)
        # A log's time of change is when its lines were printed.
        entry.size, entry.mtime, entry.mode = size_bytes, changed_at, 0o600
        self._tar.addfile(entry, content)
        _forget_entries(self._tar)


@contextmanager
def writing(path: Path, manifest: Manifest) -> Iterator[Writer]:
    """A new file that only its owner may read. It is on the disk once this is left."""
    with open(path, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        with (
            gzip.GzipFile("", "wb", compresslevel=1, fileobj=file) as packed,
            tarfile.open(fileobj=packed, mode="w|") as tar,
        ):
            writer = Writer(tar)
            writer.add_bytes(MANIFEST, msgspec.json.encode(manifest))
            yield writer
        file.flush()
        os.fsync(file.fileno())


def unpack(path: Path, into: Path) -> Manifest:
    """Refuses all but a whole backup, though by then it may have unpacked a part."""
    manifest = None
    try:
        with gzip.open(path) as packed, tarfile.open(fileobj=packed, mode="r|") as tar:
            manifest = _manifest_in(tar, path)
            while entry := tar.next():
                _extract(tar, entry, into / _safe_name(entry, path))
                _forget_entries(tar)
            while packed.read(_CHUNK_BYTES):  # its checksum comes last
                pass
    except (tarfile.TarError, gzip.BadGzipFile, zlib.error, EOFError) as error:
        if manifest is None:
            raise _foreign(path) from None
        raise damaged(path, str(error)) from None
    if not (into / STORE_FILE).is_file():
        raise damaged(path, "it holds no store")
    return manifest


def damaged(path: Path, how: str) -> RefusedError:
    return RefusedError(f"{path} is damaged: {how}. Use another copy, or an earlier backup.")


def _foreign(path: Path) -> RefusedError:
    return RefusedError(f"{path} is not a backup. Name a file that `sched backup` has written.")


def _manifest_in(tar: tarfile.TarFile, path: Path) -> Manifest:
    entry = tar.next()
    if not (entry and entry.name == MANIFEST and entry.isfile()):
        raise _foreign(path)
    content = tar.extractfile(entry)
    assert content
    try:
        manifest = msgspec.json.decode(content.read(_LARGEST_MANIFEST_BYTES), type=Manifest)
    except msgspec.DecodeError:
        raise _foreign(path) from None
    if manifest.format > FORMAT:
        raise RefusedError(f"{path} was written by a newer release of sched. Upgrade sched.")
    return manifest


def _safe_name(entry: tarfile.TarInfo, path: Path) -> str:
    parts = entry.name.split("/")
    is_inside = not {"", ".", ".."}.intersection(parts) and "\0" not in entry.name
    if not (entry.isfile() and is_inside) or (is_local(parts[0]) and entry.name != STORE_FILE):
        raise damaged(path, f'no backup holds a thing like "{printable(entry.name[:100])}"')
    return entry.name


def _extract(tar: tarfile.TarFile, entry: tarfile.TarInfo, target: Path) -> None:
    content = tar.extractfile(entry)
    assert content
    target.parent.mkdir(parents=True, exist_ok=True)
    with target.open("xb") as file:
        shutil.copyfileobj(content, file, _CHUNK_BYTES)
    with suppress(OverflowError, ValueError):
        os.utime(target, (entry.mtime, entry.mtime))


def _forget_entries(tar: tarfile.TarFile) -> None:
    """Or memory would grow with the number of logs. Python 3.13 has `stream=True` for this."""
    tar.members.clear()  # type: ignore[attr-defined]
