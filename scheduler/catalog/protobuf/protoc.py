"""Running protoc. It writes to the process's standard error and may abort, so it gets a child."""

import re
import subprocess
from collections.abc import Iterator, Sequence
from importlib.resources import files
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from google.protobuf.descriptor_pb2 import FileDescriptorProto, FileDescriptorSet

from scheduler.core.errors import RefusedError
from scheduler.resources import module_command

TIMEOUT_S = 300
#: Holds google/protobuf/*.proto, in the version that protoc was built with.
BUNDLED = Path(str(files("grpc_tools"))) / "_proto"

#: Of what it says about one file. One that is not Protobuf gets an error for every character.
_MOST_LINES = 20
_ERROR = re.compile(r"(?P<file>[^:]+\.proto)(?::(?P<line>\d+):\d+)?: (?P<text>.*)")
#: Said of an import, beside the error at the line that has it.
_ECHO = "File not found."


class Compiled(NamedTuple):
    name: str
    #: Otherwise it was only imported.
    is_given: bool
    descriptor: FileDescriptorProto


class Complaint(NamedTuple):
    file: str
    line: int
    text: str


def compile_all(folder: Path, given: Sequence[str]) -> tuple[list[Compiled], list[Complaint]]:
    """The files that compile, then those that they import, and what is wrong with the rest."""
    _run_child(folder, given)
    found = {
        file.name: file
        for path in sorted(folder.glob("*.set"))
        for file in FileDescriptorSet.FromString(path.read_bytes()).file
    }
    compiled = [Compiled(name, True, found.pop(name)) for name in given if name in found]
    compiled += [Compiled(name, False, file) for name, file in found.items()]
    return compiled, list(dict.fromkeys(_errors(folder, given)))


def _run_child(folder: Path, given: Sequence[str]) -> None:
    argv = module_command(f"{__name__}_child", folder, BUNDLED)
    try:
        subprocess.run(argv, input=" ".join(given).encode(), timeout=TIMEOUT_S, check=True)
    except subprocess.TimeoutExpired:
        raise RefusedError(f"protoc took over {TIMEOUT_S} s. Import fewer at a time.") from None
    except subprocess.CalledProcessError as error:
        raise RefusedError(
            f"protoc ended with {error.returncode}. Import fewer at a time, to find the cause."
        ) from None


def _errors(folder: Path, given: Sequence[str]) -> Iterator[Complaint]:
    for name in (name for name in given if (folder / f"{name}.errors").exists()):
        with (folder / f"{name}.errors").open(encoding="utf-8", errors="replace") as lines:
            said = [line.rstrip() for line in islice(lines, _MOST_LINES)]
        errors = [
            Complaint(error["file"], int(error["line"] or 0), error["text"])
            for error in map(_ERROR.fullmatch, said)
            if error and error["text"] != _ECHO and not error["text"].startswith("warning:")
        ]
        yield from errors or [Complaint(name, 0, " ".join(said) or "protoc refuses it.")]
