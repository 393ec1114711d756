"""Commands that read at their start and write a pure function of that at their end."""

from collections.abc import Callable
from dataclasses import dataclass
from zlib import crc32

from tests.simulation.disk import TORN, is_uri


def digest(text):
    return f"{crc32(text.encode()):08x}"


def lossy(text):
    return str(crc32(text.encode()) % 2)


def constant(_text):
    return "the same"


@dataclass
class Program:
    """How a job's command behaves. The scheduler knows none of this."""

    does: Callable[[str], str] = digest
    takes_s: float = 1.0
    #: How many of its next runs fail.
    failures: float = 0


def paths_written(definition):
    def path(output):
        if is_uri(output):
            return f"{output}#{definition.name}"
        return output + definition.name if output.endswith("/") else output

    return [path(output) for output in definition.job.outputs]


class Command:
    def __init__(self, run, program, disk, now):
        self.run, self.name, self.job = run, run.definition.name, run.definition.job
        self.started_at, self.ended_at = now, None
        self.ending = None
        self.paths = paths_written(run.definition)
        self.read = {name: disk.read(name, self.paths) for name in self.job.reads}
        self.revisions = {name: disk.revision(name, self.paths) for name in self.job.reads}
        files = sorted(item for files in self.read.values() for item in files.items())
        self.result = program.does("".join(content for _, content in files))
        self._disk = disk
        self._tears = not (self.job.atomic or self.job.streaming)

    def begin(self):
        for path in self.paths if self._tears else ():
            self._disk.tear(path)

    def end(self, ending, now):
        self.ending, self.ended_at = ending, now
        succeeded = ending == "succeeded" and not self.job.streaming
        for path in self.paths if succeeded or self._tears else ():
            self._disk.foreign.discard(path)
            self._disk.put(path, self.result if succeeded else TORN)
