"""fsspec's SFTP, which on its own tells the password to any server and lists symlinks as files."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from fsspec.implementations.sftp import SFTPFileSystem
from paramiko import MissingHostKeyPolicy, PKey, SSHClient

from scheduler.datasets.readings import SensorError


class _OnlyKnownHosts(MissingHostKeyPolicy):
    def missing_host_key(self, client: SSHClient, hostname: str, key: PKey) -> None:
        raise SensorError(
            f"{hostname} is not in ~/.ssh/known_hosts. If its key is {key.fingerprint}, "
            "add it there with ssh or ssh-keyscan."
        )


class Sftp(SFTPFileSystem):  # type: ignore[misc]  # fsspec has no types
    def ls(self, path: str, detail: bool = False) -> Any:
        found = list(self._followed(super().ls(path, detail=True)))
        return found if detail else sorted(each["name"] for each in found)

    def _followed(self, listing: list[dict[str, Any]]) -> Iterator[dict[str, Any]]:
        for details in listing:
            with suppress(FileNotFoundError):  # it leads nowhere
                yield self.info(details["name"]) if details["type"] == "link" else details

    def _connect(self) -> None:
        self.client = SSHClient()
        self.client.load_system_host_keys()
        self.client.set_missing_host_key_policy(_OnlyKnownHosts())
        try:
            self.client.connect(self.host, **self.ssh_kwargs)
            self.ftp = self.client.open_sftp()
        except BaseException:
            self.client.close()  # or each failed poll would leave a thread
            raise
