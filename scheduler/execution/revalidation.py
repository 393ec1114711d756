"""Seeing at once what another machine has just written.

NFS answers `stat`, and whether a name exists, from a cache that may be a minute old. Only opening
a file or a folder makes it ask the server. On a local disk this costs two system calls.
"""

import os
from contextlib import suppress


def revalidate(path: str) -> None:
    if not _touch(path) and (folder := os.path.dirname(path)) != path:
        # A folder that is found to have changed forgets which names it lacked.
        revalidate(folder)
        _touch(path)


def revalidate_below(folder: str) -> None:
    for inner, _, leaves in os.walk(folder):
        for leaf in leaves:
            _touch(f"{inner}/{leaf}")


def _touch(path: str) -> bool:
    with suppress(OSError, ValueError):
        os.close(os.open(path, os.O_RDONLY | os.O_NONBLOCK | os.O_NOCTTY))
        return True
    return False
