"""The process that protoc runs in. A good batch leaves NAME.set, and a bad file NAME.errors."""

import os
import sys
from collections.abc import Sequence

from grpc_tools import protoc


def _compile_by_halves(names: Sequence[str], bundled: str) -> None:
    """protoc stops at the first bad file, so a batch that fails is split until each is alone."""
    with open("said", "wb") as said:
        os.dup2(said.fileno(), sys.stderr.fileno())
    options = ["-I.", f"-I{bundled}", "--include_imports", "--include_source_info"]
    if protoc.main(["protoc", *options, f"--descriptor_set_out={names[0]}.set", *names]) == 0:
        return
    if len(names) == 1:
        os.rename("said", f"{names[0]}.errors")
        return
    _compile_by_halves(names[: len(names) // 2], bundled)
    _compile_by_halves(names[len(names) // 2 :], bundled)


if __name__ == "__main__" and (asked := sys.stdin.read().split()):
    os.chdir(sys.argv[1])
    _compile_by_halves(asked, sys.argv[2])
