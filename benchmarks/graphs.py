"""The graphs to build. Their commands are trivial, so what is timed is the tool that runs them."""

import random
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Job:
    name: str
    inputs: tuple[str, ...]
    prologue: str = ""
    #: Prints what its output is the checksum of, where `cat` cannot take its inputs.
    reading: str = ""

    @property
    def output(self) -> str:
        return f"data/{self.name}"

    @property
    def command(self) -> str:
        reading = self.reading or f"cat {' '.join(self.inputs)}"
        return f"{self.prologue}{reading} | cksum > {self.output}"


Graph = list[Job]


def layered(depth: int, width: int) -> Graph:
    """Each job reads two files of the layer before, the same two every time."""
    chooser = random.Random(0)
    graph: Graph = []
    files = [f"data/source_{column}" for column in range(width)]
    for row in range(depth):
        layer = [Job(f"job_{row}_{n}", tuple(chooser.sample(files, 2))) for n in range(width)]
        graph += layer
        files = [job.output for job in layer]
    return graph


def chain(length: int) -> Graph:
    graph = [Job("hop_0", ("data/source",))]
    for hop in range(1, length):
        graph.append(Job(f"hop_{hop}", (graph[-1].output,)))
    return graph


def fan(width: int) -> Graph:
    branches = [Job(f"branch_{n}", ("data/source",)) for n in range(width)]
    return [*branches, Job("join", tuple(job.output for job in branches))]


def write_sources(graph: Graph, folder: Path) -> None:
    """Those that are single files."""
    (folder / "data").mkdir(parents=True)
    for source in {name for job in graph for name in job.inputs} - {job.output for job in graph}:
        if "*" not in source and not source.endswith("/"):
            (folder / source).write_text(f"{source}\n")
