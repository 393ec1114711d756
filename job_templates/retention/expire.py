"""Deletes the partitions whose names match the job's pattern and say that they are too old."""

import os
import re
import shutil
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from pathlib import Path

import job_context as job

LAYOUTS = {"hour": "%Y-%m-%dT%H", "date": "%Y-%m-%d", "week": "%G-W%V", "month": "%Y-%m"}
DIGITS = {"Y": 4, "G": 4, "m": 2, "d": 2, "H": 2, "V": 2}
WILDCARDS = {"*": ".*", "**": ".+"}
PERIODS = [set("Ym"), set("Ymd"), set("YmdH"), set("GV")]
#: Partitions carry no zone, so one counts as over only when it is over in every zone.
LAST_ZONE = timedelta(hours=12)
#: A folder is renamed first, so that nobody reads half of it.
DOOMED = ".expired-"


@dataclass
class Segment:
    """One level of the pattern."""

    expression: str = ""
    #: The strftime letter of each group in the expression.
    letters: list[str] = field(default_factory=list)

    def numbers_in(self, name: str) -> list[tuple[str, int]] | None:
        """None if the name does not match, or if wildcards let it be read in two ways."""
        greedy = re.fullmatch(self.expression, name)
        lazy = re.fullmatch(re.sub(r"\.[*+]", r"\g<0>?", self.expression), name)
        if not greedy or not lazy or greedy.groups() != lazy.groups():
            return None
        return list(zip(self.letters, map(int, greedy.groups()), strict=True))


def main() -> None:
    pattern = os.path.expanduser(job.setting("pattern"))
    if (keep_days := int(job.setting("keep_days"))) < 1:
        sys.exit("keep_days has to be 1 or more.")
    # Whatever else a later `sched set --env` put there is taken the safe way.
    dry_run = job.setting("dry_run") != "false"
    base, segments = parse(pattern)
    cutoff = datetime.now(UTC) - timedelta(days=keep_days) - LAST_ZONE
    expired = [
        path
        for path, numbers in matches(base, segments, {})
        if (end := end_of(numbers)) and end <= cutoff and (path.is_dir() or pattern[-1] != "/")
    ]
    for path in expired:
        print("Would delete" if dry_run else "Deleting", path, flush=True)
        if not dry_run:
            delete(path)
    job.report(partitions_expired=len(expired), partitions_deleted=0 if dry_run else len(expired))


def parse(pattern: str) -> tuple[Path, list[Segment]]:
    """The plain folder that the pattern starts in, and its levels below that."""
    if "://" in pattern or "**" in pattern:
        sys.exit("The pattern has to be a local path, without **. Write it like raw/{date}/.")
    folder, slash, _ = re.split(r"[{*]", pattern)[0].rpartition("/")
    base = Path(folder + slash)
    if links := [path for path in (base, *base.parents) if path.is_symlink()]:
        sys.exit(f"{links[0]} is a symlink, which is never followed. Write the real path.")
    segments = [Segment()]
    for token in tokens(pattern.removeprefix(folder + slash).rstrip("/")):
        if token == "/":
            segments.append(Segment())
        elif token.startswith("%") and token[1:] in DIGITS:
            segments[-1].expression += f"([0-9]{{{DIGITS[token[1]]}}})"
            segments[-1].letters.append(token[1])
        else:
            segments[-1].expression += WILDCARDS.get(token) or re.escape(token)
    if {letter for segment in segments for letter in segment.letters} not in PERIODS:
        sys.exit("The pattern does not say when a partition is from. Write it like raw/{date}/.")
    return base, segments


def tokens(pattern: str) -> Iterator[str]:
    """Single characters, %Y and its kin, and ** for a free key."""
    # As in a dataset's name: beside a date, an hour is only the hour of that day.
    layouts = LAYOUTS | ({"hour": "%H"} if re.search(r"\{date\b", pattern) else {})
    for match in re.finditer(r"\{(\w+)(?::([^{}]+))?\}|.", pattern):
        key, layout = match.groups()
        found = re.findall("%?.", layout or layouts[key]) if key in layouts else []
        if match[0] in "{}" or any(t[0] == "%" and t[1:] not in DIGITS for t in found):
            sys.exit("The pattern takes plain keys, and formats of %Y %m %d %H %G %V. Use those.")
        yield from found or ["**" if key else match[0]]


def matches(
    folder: Path, segments: list[Segment], known: dict[str, int]
) -> Iterator[tuple[Path, dict[str, int]]]:
    segment, *below = segments
    for path in sorted(folder.iterdir()) if folder.is_dir() else ():
        # What an interrupted run left half deleted still matches.
        name = path.name if below else path.name.removeprefix(DOOMED)
        found = segment.numbers_in(name)
        if found is None or name.startswith(".") or path.is_symlink():
            continue
        pairs = {*known.items(), *found}
        # A name that gives two different days is no partition.
        if len(numbers := dict(pairs)) == len(pairs):
            yield from matches(path, below, numbers) if below else [(path, numbers)]


def end_of(numbers: dict[str, int]) -> datetime | None:
    """None where the numbers are no time, like a 13th month."""
    try:
        if "V" in numbers:
            monday = datetime.fromisocalendar(numbers["G"], numbers["V"], 1)
            return monday.replace(tzinfo=UTC) + timedelta(weeks=1)
        day, hour = numbers.get("d", 1), numbers.get("H", 0)
        start = datetime(numbers["Y"], numbers["m"], day, hour, tzinfo=UTC)
        if start.year < 1900:  # more likely an id than a date
            return None
        if "d" not in numbers:
            return (start + timedelta(days=31)).replace(day=1)
        return start + timedelta(hours=1 if "H" in numbers else 24)
    except (ValueError, OverflowError):
        return None


def delete(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path.rename(path.with_name(DOOMED + path.name.removeprefix(DOOMED))))
    else:
        path.unlink()


if __name__ == "__main__":
    main()
