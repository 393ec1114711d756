"""fsspec's FTP, which on its own gives a folder that it failed to list as empty."""

from typing import Any

from fsspec.implementations.ftp import FTPFileSystem

from scheduler.datasets.readings import SensorError


class Ftp(FTPFileSystem):  # type: ignore[misc]  # fsspec has no types
    def ls(self, path: str, detail: bool = True, **options: Any) -> Any:
        found = super().ls(path, detail, **options)
        # Only a listing that the server gave is cached.
        folder = self._strip_protocol(path)
        if folder not in self.dircache and self.info(folder)["type"] == "directory":
            raise SensorError(
                f"the server would not list {folder}. Check that it is up, and that you may."
            )
        return found
