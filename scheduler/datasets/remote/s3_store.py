"""S3, through s3fs's client: its own listings hide a missing bucket and keep every page."""

from typing import Any

from aiobotocore.session import AioSession
from botocore.loaders import create_loader
from fsspec.asyn import sync
from fsspec.config import conf
from s3fs import S3FileSystem

from scheduler.datasets import limits
from scheduler.datasets.readings import Entry, SensorError
from scheduler.datasets.remote.stores import Listing, entry_of

#: All that polls share, since parsing these would be most of a poll's cost.
_API_DESCRIPTIONS = create_loader()


class S3Store:
    is_flat = True

    def __init__(self, origin: str) -> None:
        self._bucket = origin.partition("://")[2]
        config = {
            "connect_timeout": limits.TIMEOUT_S,
            "read_timeout": limits.TIMEOUT_S,
            "retries": {"total_max_attempts": 1},
            **conf.get("s3", {}).get("config_kwargs", {}),
        }
        self._fs = S3FileSystem(skip_instance_cache=True, config_kwargs=config)
        self._fs.retries = 2  # the next poll is the real retry
        self._fs.session = AioSession(**self._fs.kwargs)
        self._fs.session.register_component("data_loader", _API_DESCRIPTIONS)
        self._client = self._fs.connect()

    def file(self, path: str) -> Entry | None:
        try:
            head = self._fs.call_s3("head_object", Bucket=self._bucket, Key=path)
        except (FileNotFoundError, PermissionError):
            # An answer to HEAD has no body. A listing says what is wrong, if anything is.
            page = self._page({"Prefix": path, "MaxKeys": 1})
            found = [item for item in page.get("Contents", ()) if item["Key"] == path]
            return _entry(found[0]) if found else None
        return _entry({**head, "Key": path, "Size": head["ContentLength"]})

    def listing(self, folder: str, prefix: str, *, deep: bool) -> Listing:
        request = {"Prefix": folder + prefix} | ({} if deep else {"Delimiter": "/"})
        while True:
            page = self._page(request)
            for common in page.get("CommonPrefixes", ()):
                yield common["Prefix"][len(folder) : -1], None
            for item in page.get("Contents", ()):
                # Consoles and Hadoop mark a folder with an empty object.
                if not item["Key"].endswith(("/", "_$folder$")):
                    yield item["Key"][len(folder) :], _entry(item)
            if not page.get("IsTruncated"):
                return
            request["ContinuationToken"] = page["NextContinuationToken"]

    def close(self) -> None:
        sync(self._fs.loop, self._client.close)

    def _page(self, request: dict[str, Any]) -> Any:
        try:
            return self._fs.call_s3("list_objects_v2", Bucket=self._bucket, **request)
        except FileNotFoundError:
            raise SensorError(f'the bucket "{self._bucket}" does not exist.') from None


def _entry(item: dict[str, Any]) -> Entry:
    # Whole seconds, which is all that HEAD gives, so that both ways of asking agree.
    modified_at = item["LastModified"].replace(microsecond=0).timestamp()
    return entry_of(item["Key"], item.get("ETag"), item["Size"], modified_at)
