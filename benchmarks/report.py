"""Presents the measurements as Markdown."""

import os
import platform
import re
import sys
from dataclasses import dataclass
from pathlib import Path

import psutil

from benchmarks.tools import SCHED, Cost, run

HEADER = "| Workload | sched | make | sched / make |\n|---|--:|--:|--:|"


@dataclass(frozen=True)
class Row:
    label: str
    sched_s: float
    #: None where make has nothing comparable.
    make_s: float | None = None

    def __str__(self) -> str:
        if self.make_s is None:
            return _line(self.label, _duration(self.sched_s))
        times = _duration(self.sched_s), _duration(self.make_s)
        return _line(self.label, *times, f"{self.sched_s / self.make_s:.2f}")


@dataclass(frozen=True)
class Size:
    label: str
    size_bytes: int

    def __str__(self) -> str:
        return _line(self.label, f"{self.size_bytes / 2**20:.0f} MB")


@dataclass(frozen=True)
class Share:
    label: str
    of_a_core: float

    def __str__(self) -> str:
        return _line(self.label, f"{self.of_a_core:.2%} of a core")


@dataclass(frozen=True)
class Rate:
    label: str
    value: float
    unit: str

    def __str__(self) -> str:
        return _line(self.label, f"{self.value:,.{2 if self.value < 10 else 1}f} {self.unit}")


@dataclass(frozen=True)
class Growth:
    """Each figure comes with how many times it is that at a tenth of the size."""

    label: str
    tenth: Cost
    full: Cost

    def __str__(self) -> str:
        (seconds, peak), (seconds_before, peak_before) = self.full, self.tenth
        took = f"{_duration(seconds)} ({seconds / seconds_before:.1f}x)"
        return _line(self.label, f"{took}, {peak / 2**20:.0f} MB ({peak / peak_before:.1f}x)")


@dataclass(frozen=True)
class Series:
    label: str
    values: list[int]

    def __str__(self) -> str:
        return _line(self.label, ", ".join(map(str, self.values)))


@dataclass(frozen=True)
class Remark:
    text: str

    def __str__(self) -> str:
        return _line(self.text)


def conditions(repeat: int, slots: int) -> str:
    memory_gib = psutil.virtual_memory().total / 2**30
    versions = [run(tool, "--version").splitlines()[0] for tool in (SCHED, "make")]
    return (
        f"{_processor()}, {os.cpu_count()} cores, {memory_gib:.0f} GiB, {platform.system()}.\n"
        f"{'; '.join(versions)}; Python {platform.python_version()}.\n"
        f"Medians of {repeat}, on {slots} slots. Both tools run their commands with bash."
    )


def _line(label: str, sched: str = "", make: str = "", ratio: str = "") -> str:
    return f"| {label} | {sched} | {make} | {ratio} |"


def _duration(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 1 else f"{seconds * 1000:.1f} ms"


def _processor() -> str:
    if sys.platform == "darwin":
        return run("sysctl", "-n", "machdep.cpu.brand_string").strip()
    model = re.search(r"model name\s*: (.+)", Path("/proc/cpuinfo").read_text())
    return model[1] if model else platform.machine()
