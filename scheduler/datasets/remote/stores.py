"""Remote file systems behind one small interface, each opened afresh so that nothing is cached."""

from collections.abc import Iterator
from contextlib import closing
from datetime import UTC, datetime
from pkgutil import resolve_name
from typing import Any, Protocol

from scheduler.core.names import Name
from scheduler.datasets import limits
from scheduler.datasets.readings import Entry, SensorError

#: The schemes of fsspec that name a place where files are kept, and the package each needs.
PACKAGES: dict[str, str | None] = {
    **dict.fromkeys(("s3", "s3a"), "s3fs"),
    **dict.fromkeys(("gs", "gcs"), "gcsfs"),
    # adlfs registers abfss itself.
    **dict.fromkeys(("abfs", "abfss", "adl", "az"), "adlfs"),
    **dict.fromkeys(("sftp", "ssh"), "paramiko"),
    **dict.fromkeys(("http", "https"), "aiohttp"),
    **dict.fromkeys(("hdfs", "arrow_hdfs"), "pyarrow"),
    **dict.fromkeys(("webhdfs", "dbfs"), "requests"),
    "ftp": None,
    "lakefs": "lakefs_spec",
    "oci": "ocifs",
    "oss": "ossfs",
    "smb": "smbprotocol",
    "webdav": "webdav4",
}
_OWN_CLASSES = {
    "ftp": "scheduler.datasets.remote.ftp:Ftp",
    **dict.fromkeys(("sftp", "ssh"), "scheduler.datasets.remote.sftp:Sftp"),
}

#: Paths below a folder, each with its entry, or with None if it is a folder itself.
Listing = Iterator[tuple[str, Entry | None]]


class RemoteStore(Protocol):
    """Paths lead from the URL's authority. That of a folder is "" or ends in a slash."""

    #: Whether it can list all depths at once, and take requests from several threads.
    is_flat: bool

    def file(self, path: str) -> Entry | None: ...

    def listing(self, folder: str, prefix: str, *, deep: bool) -> Listing:
        """At least what begins with `prefix`. If `deep`, the files at all depths."""

    def close(self) -> None: ...


def scheme_of(name: Name) -> str:
    return name.base[0].partition("://")[0]


def opened(name: Name) -> closing[RemoteStore]:
    origin, package = name.base[0], PACKAGES[scheme_of(name)]
    if package == "s3fs":
        from scheduler.datasets.remote.s3_store import S3Store

        return closing(S3Store(origin))
    if package == "aiohttp":
        from scheduler.datasets.remote.http_store import HttpStore

        return closing(HttpStore(origin))
    return closing(FsspecStore(origin))


def file_system(origin: str) -> tuple[Any, str]:
    """A new one of fsspec's, and its own name for the origin, to which a path can be added."""
    import fsspec

    scheme = origin.partition("://")[0]
    if own := _OWN_CLASSES.get(scheme):
        fsspec.register_implementation(scheme, resolve_name(own), clobber=True)
    takes_timeout = scheme in ("ftp", "sftp", "ssh", "gs", "gcs")
    options = {"timeout": limits.TIMEOUT_S} if takes_timeout else {}
    # Only the origin is parsed as a URL, so that ?, # and :: in a path stay plain.
    system, top = fsspec.url_to_fs(f"{origin}/", skip_instance_cache=True, **options)
    return system, top.rstrip("/")


def entry_of(path: str, etag: object, size_bytes: int, modified_at: float | None) -> Entry:
    if not etag and modified_at is None:
        raise SensorError(
            f"the server gives neither an ETag nor a time for /{path}. Give it a --probe."
        )
    return Entry(str(etag or f"{size_bytes}:{modified_at}"), size_bytes, modified_at)


class FsspecStore:
    is_flat = False

    def __init__(self, origin: str) -> None:
        self._origin = origin
        self._fs, self._top = file_system(origin)

    def file(self, path: str) -> Entry | None:
        try:
            return self._entry(path, self._fs.info(f"{self._top}/{path}"))
        except FileNotFoundError:
            return None

    def listing(self, folder: str, prefix: str, *, deep: bool) -> Listing:
        inside = f"{self._top}/{folder}"
        try:
            found = self._fs.ls(inside, detail=True)
        except (FileNotFoundError, NotADirectoryError):
            if self._top and not self._fs.exists(self._top):
                raise SensorError(f"{self._origin} does not exist.") from None
            return
        for details in found:
            path = details["name"].rstrip("/")
            # Object stores list a folder's own marker, and others a file that was taken for one.
            if path.strip("/") != inside.strip("/"):
                child = path.rpartition("/")[2]
                yield child, self._entry(folder + child, details)

    def close(self) -> None:
        # fsspec has no call for this. These are the connections of its FTP and SFTP classes.
        if self._origin.startswith(("ftp:", "sftp:", "ssh:")):
            getattr(self._fs, "client", self._fs.ftp).close()

    def _entry(self, path: str, details: dict[str, Any]) -> Entry | None:
        if details["type"] == "directory":
            return None
        known = {key.lower().replace("_", ""): value for key, value in details.items() if value}
        # Google's ETag also changes with an object's metadata, and its checksum does not.
        etag = known.get("crc32c") or known.get("etag")
        keys = ("mtime", "lastmodified", "modified", "modify", "updated", "modificationtime")
        time = next((known[key] for key in keys if key in known), None)
        size_bytes, modified_at = int(known.get("size", 0)), _seconds(time)
        if not etag and time and modified_at is None:
            etag = f"{size_bytes}:{time}"  # such as "Jan 2 03:04", from an old FTP server
        return entry_of(path, etag, size_bytes, modified_at)


def _seconds(time: object) -> float | None:
    if isinstance(time, int | float):
        return time / 1000 if time > 1e11 else time  # Hadoop counts milliseconds
    if isinstance(time, str):
        try:
            # FTP writes 20270102030405.
            time = datetime.fromisoformat(f"{time[:8]}T{time[8:]}" if time[:14].isdigit() else time)
        except ValueError:
            return None
    if isinstance(time, datetime):
        return time.replace(tzinfo=time.tzinfo or UTC).timestamp()
    return None
