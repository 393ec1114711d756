"""Keeping SQLite off file systems whose locks and shared memory do not reach other machines."""

import os
from pathlib import Path

import psutil

from scheduler.core.errors import RefusedError

#: As Linux and macOS call them, without "fuse.". Folders that a VM's host shares are one machine's.
_NETWORKED = {
    *("nfs", "nfs4", "cifs", "smb3", "smbfs", "afpfs", "afs", "sshfs", "davfs", "webdav"),
    *("lustre", "ceph", "ceph-fuse", "glusterfs", "gpfs", "beegfs", "gfs2", "ocfs2", "wekafs"),
    *("juicefs", "mfs", "s3fs", "gcsfuse", "blobfuse", "blobfuse2", "rclone", "mountpoint-s3"),
}


def network_kind(path: str | Path) -> str | None:
    """Such as "nfs4", if the path lies on a network file system. It need not exist."""
    real = os.path.realpath(path) + "/"
    mounts = psutil.disk_partitions(all=True)
    above = (each for each in mounts if real.startswith(each.mountpoint.rstrip("/") + "/"))
    # Of several in one place, the last covers the others.
    mount = max(reversed(list(above)), key=lambda each: len(each.mountpoint), default=None)
    kind = mount.fstype.removeprefix("fuse.") if mount else None
    return kind if kind in _NETWORKED else None


def refuse_network(file: Path) -> None:
    if kind := network_kind(file):
        raise RefusedError(
            f"{file} would lie on a network file system ({kind}), where SQLite can lose or "
            f"corrupt data. Move {file.parent} to a local disk and leave a symlink in its place, "
            "or keep the store in PostgreSQL with SCHED_DATABASE_URL."
        )
