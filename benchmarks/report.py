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
    make_s: float | None = None
    """None where make has nothing comparable."""

    def __str__(self) -> str:
        if self.make_s is None:
            return f"| {self.label} | {_duration(self.sched_s)} | | |"
        times = f"{_duration(self.sched_s)} | {_duration(self.make_s)}"
        return f"| {self.label} | {times} | {self.sched_s / self.make_s:.2f} |"


@dataclass(frozen=True)
class Size:
    label: str
    size_bytes: int

    def __str__(self) -> str:
        return f"| {self.label} | {self.size_bytes / 2**20:.0f} MB | | |"


@dataclass(frozen=True)
class Share:
    label: str
    of_a_core: float

    def __str__(self) -> str:
        return f"| {self.label} | {self.of_a_core:.2%} of a core | | |"


@dataclass(frozen=True)
class Rate:
    label: str
    frames_per_s: float

    def __str__(self) -> str:
        return f"| {self.label} | {self.frames_per_s:.0f} frames/s | | |"


@dataclass(frozen=True)
class Growth:
    """Each figure comes with how many times it is that at a tenth of the size."""

    label: str
    tenth: Cost
    full: Cost

    def __str__(self) -> str:
        (seconds, peak), (seconds_before, peak_before) = self.full, self.tenth
        took = f"{_duration(seconds)} ({seconds / seconds_before:.1f}x)"
        return f"| {self.label} | {took}, {peak / 2**20:.0f} MB ({peak / peak_before:.1f}x) | | |"


@dataclass(frozen=True)
class Series:
    label: str
    values: list[int]

    def __str__(self) -> str:
        return f"| {self.label} | {', '.join(map(str, self.values))} | | |"


def conditions(repeat: int, slots: int) -> str:
    memory_gib = psutil.virtual_memory().total / 2**30
    versions = [run(tool, "--version").splitlines()[0] for tool in (SCHED, "make")]
    return (
        f"{_processor()}, {os.cpu_count()} cores, {memory_gib:.0f} GiB, {platform.system()}.\n"
        f"{'; '.join(versions)}; Python {platform.python_version()}.\n"
        f"Medians of {repeat}, on {slots} slots. Both tools run their commands with bash."
    )


def _duration(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 1 else f"{seconds * 1000:.1f} ms"


def _processor() -> str:
    if sys.platform == "darwin":
        return run("sysctl", "-n", "machdep.cpu.brand_string").strip()
    model = re.search(r"model name\s*: (.+)", Path("/proc/cpuinfo").read_text())
    return model[1] if model else platform.machine()
