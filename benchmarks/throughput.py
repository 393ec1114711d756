"""How long each tool takes over the same graph."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import TypeVar

from benchmarks import graphs
from benchmarks.graphs import Graph
from benchmarks.report import Row
from benchmarks.tools import BenchmarkError, Make, Sched, Tool

Step = Callable[[Tool], None]
AnyTool = TypeVar("AnyTool", bound=Tool)

REGISTER = "`init` and `apply`"


def layered(repeat: int, slots: int) -> Iterator[Row]:
    graph = graphs.layered(depth=20, width=100)
    steps = {
        "build": _build,
        "nothing to do": _build,
        "one source changed": _change_a_source_and_build,
        "`status` (`make --dry-run`)": _status,
    }
    for step, times in _compare(graph, steps, repeat, slots).items():
        yield Row(f"{len(graph):,} jobs in layers: {step}", *times)


def chain(repeat: int, slots: int) -> Iterator[Row]:
    hops = 200
    sched_s, make_s = _compare(graphs.chain(hops), {"build": _build}, repeat, slots)["build"]
    yield Row(f"Chain of {hops}: per hop, start-up included", sched_s / hops, make_s / hops)


def fan(repeat: int, slots: int) -> Iterator[Row]:
    width = 500
    times = _compare(graphs.fan(width), {"build": _build}, repeat, slots)["build"]
    yield Row(f"Fan of {width} and a join: build", *times)


def _build(tool: Tool) -> None:
    tool.build()


def _status(tool: Tool) -> None:
    tool.status()


def _change_a_source_and_build(tool: Tool) -> None:
    (tool.folder / tool.graph[0].inputs[0]).write_text("changed\n")
    tool.build()


def _compare(
    graph: Graph, steps: Mapping[str, Step], repeat: int, slots: int
) -> dict[str, list[float]]:
    """The median seconds of each step: sched's, then make's if it takes part."""
    samples: dict[str, dict[type[Tool], list[float]]] = defaultdict(lambda: {Sched: [], Make: []})
    for trial in range(repeat):
        with TemporaryDirectory(prefix="sched-benchmark-") as scratch:
            sched = Sched(graph, Path(scratch, "sched"), slots)
            make = Make(graph, Path(scratch, "make"), slots)
            samples[REGISTER][Sched].append(_seconds(Sched.register, sched))
            for name, step in steps.items():
                # They take turns to go first, so that neither gains from drift or a warm cache.
                for tool in (make, sched) if trial % 2 else (sched, make):
                    samples[name][type(tool)].append(_seconds(step, tool))
                _require_same_outputs(sched, make, name)
    return {
        name: [median(times) for times in by_tool.values() if times]
        for name, by_tool in samples.items()
    }


def _seconds(step: Callable[[AnyTool], None], tool: AnyTool) -> float:
    started_s = time.perf_counter()
    step(tool)
    return time.perf_counter() - started_s


def _require_same_outputs(sched: Sched, make: Make, step: str) -> None:
    expected = make.outputs()
    if wrong := [name for name, content in sched.outputs().items() if content != expected[name]]:
        raise BenchmarkError(
            f'After "{step}", {len(wrong)} outputs differ from those of make, first {wrong[0]}.'
        )
