"""Files on a web server, and folders that it gives an index page for."""

from email.utils import mktime_tz, parsedate_tz
from urllib.parse import unquote

from aiohttp import ClientTimeout
from fsspec.asyn import sync
from fsspec.implementations.http import HTTPFileSystem

from scheduler.datasets import limits
from scheduler.datasets.readings import Entry, SensorError
from scheduler.datasets.remote.stores import Listing, entry_of

_GONE = (404, 410)


class HttpStore:
    is_flat = False

    def __init__(self, origin: str) -> None:
        self._origin = origin
        timeout = ClientTimeout(total=limits.TIMEOUT_S)
        self._fs = HTTPFileSystem(skip_instance_cache=True, timeout=timeout)
        self._session = sync(self._fs.loop, self._fs.set_session)

    def file(self, path: str) -> Entry | None:
        return self._file_at(f"{self._origin}/{path}", path)

    def listing(self, folder: str, prefix: str, *, deep: bool) -> Listing:
        inside = f"{self._origin}/{folder}"
        try:
            links = self._fs.ls(inside, detail=False)
        except FileNotFoundError:
            return
        for link in links:
            child = link.removeprefix(inside)
            # Index pages also link to their own sort orders, and to other folders.
            if link == child or any(sign in child.rstrip("/") for sign in "/?#"):
                continue
            if child.endswith("/"):
                yield unquote(child[:-1]), None
            elif unquote(child).startswith(prefix) and (
                entry := self._file_at(link, folder + child)
            ):
                yield unquote(child), entry

    def close(self) -> None:
        sync(self._fs.loop, self._session.close)

    def _file_at(self, url: str, path: str) -> Entry | None:
        try:
            details = self._fs.info(url)
        except FileNotFoundError as error:
            # fsspec reports every failure as a missing file.
            if getattr(cause := error.__cause__, "status", None) in _GONE:
                return None
            raise SensorError(f"cannot read {url}: {str(cause) or 'it timed out'}") from None
        if details.get("url") == f"{url}/":
            return None  # redirected to a folder's index
        time = parsedate_tz(details.get("Last-Modified"))
        size_bytes = details["size"] or 0
        return entry_of(path, details.get("ETag"), size_bytes, mktime_tz(time) if time else None)
