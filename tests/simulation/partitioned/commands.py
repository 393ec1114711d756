"""The command of one partition, or of a plain job among partitioned ones."""

from fnmatch import filter as matching
from functools import cache
from random import Random

from tests.simulation.disk import TORN, is_uri
from tests.simulation.partitioned.shapes import ANY, CALENDAR, shape_of, slice_of

#: What a job that writes a whole folder puts there.
SPLIT_DAYS = CALENDAR[7:14]


def label_of(name, partition):
    return f"{name}[{partition}]" if partition else name


@cache
def patterns_of(text, at):
    """One for each member that a task reads."""
    shape = shape_of(text)
    return [f"{text}#{ANY}"] if is_uri(text) else [shape.path(each) for each in shape.members(at)]


def found(files, patterns):
    """The entries of `files` that match."""
    paths = (p for each in patterns for p in (matching(files, each) if ANY in each else [each]))
    return {path: files[path] for path in paths if path in files}


def paths_written(definition, at):
    def paths(text):
        if is_uri(text):
            return [f"{text}#{definition.name}:{at.text}"]
        return (
            [text + day for day in SPLIT_DAYS] if text.endswith("/") else [shape_of(text).path(at)]
        )

    return [path for text in definition.job.outputs for path in paths(text)]


class PartitionCommand:
    def __init__(self, run, program, disk, now):
        self.run, self.job, self.at = run, run.definition.job, slice_of(run.key.partition)
        self.name = label_of(run.definition.name, run.key.partition)
        self.started_at, self.ended_at, self.ending = now, None, None
        self.paths = paths_written(run.definition, self.at)
        self.patterns = [each for text in self.job.reads for each in patterns_of(text, self.at)]
        self.triggers = [each for text in self.job.inputs for each in patterns_of(text, self.at)]
        self.read = found(disk.files, self.patterns)
        self.arrivals = found(disk.arrivals, self.triggers)
        self._result = program.does(str(sorted(self.read.items())))
        self._disk = disk

    @property
    def is_on_the_clock(self):
        return self.run.cause.startswith("the cron time")

    def collides_with(self, other):
        def spoils(writer, reader):
            return found(dict.fromkeys(writer.paths), reader.patterns)

        shares_table = any(is_uri(text) and text in other.job.outputs for text in self.job.outputs)
        return self.name == other.name or shares_table or spoils(self, other) or spoils(other, self)

    def begin(self):
        for path in self.paths:
            self._disk.tear(path)

    def end(self, ending, now):
        self.ending, self.ended_at = ending, now
        for path in self.paths:
            # Of a whole folder, a run changes only some files.
            content = (
                str(Random(path + self._result).randrange(2))
                if len(self.paths) > 1
                else self._result
            )
            self._disk.put(path, content if ending == "succeeded" else TORN)
