"""Checks on data, and what running them shows."""

from shlex import quote
from typing import Annotated, Literal

from msgspec import Struct, field

from scheduler.core import fields as f
from scheduler.core.fields import Field
from scheduler.core.findings import SchemaField

Severity = Literal["info", "warning", "error"]
#: "error": it could not run, and so has not passed.
CheckOutcome = Literal["passed", "failed", "error"]

DEFAULT_TIMEOUT_S = 600.0


class Check(Struct, frozen=True, omit_defaults=True):
    dataset: Annotated[str, Field("", "The dataset that it looks at.", f.text)] = ""
    rule: Annotated[str, Field("", "What has to hold.", f.text)] = ""
    name: Annotated[
        str, Field("--name NAME", "Its name among the dataset's checks. Default: the rule.", f.text)
    ] = ""
    severity: Annotated[
        Severity,
        f.choice(
            "--severity",
            "Only an error holds anything. Default: error.",
            "info",
            "warning",
            "error",
        ),
    ] = "error"
    cron: Annotated[
        str | None, Field("--cron EXPR", "Run at these times, and not on each change.", f.cron)
    ] = None
    timeout_s: Annotated[
        float,
        Field("--timeout DURATION", "Give up after this long. Default: 10m.", f.positive_duration),
    ] = field(default=DEFAULT_TIMEOUT_S, name="timeout")
    cwd: Annotated[
        str, Field("--cwd DIR", "Where a shell rule runs.", f.text, located=f.Located.PATH)
    ] = "."

    @property
    def key(self) -> str:
        """Its name in `Definitions.checks`."""
        return f"{self.name} on {self.dataset}"

    @property
    def is_preventive(self) -> bool:
        """Whether it looks at each change before readers do. One with cron times only reports."""
        return self.cron is None

    @property
    def compares(self) -> bool:
        """Whether its rule needs a baseline."""
        return self.rule.startswith(("row_count_change(", "schema_compatible("))


class Baseline(Struct, frozen=True, omit_defaults=True):
    """What a rule that compares has measured of the data."""

    rows: int | None = None
    fields: tuple[SchemaField, ...] | None = None


class Inspection(Struct, frozen=True):
    """Checks to run on one dataset, or on one partition of it."""

    dataset: str
    partition: str
    checks: tuple[Check, ...]
    #: By the name of a check, what it measured of the last good data.
    baselines: dict[str, Baseline] = {}


class Samples(Struct, frozen=True):
    """A few of the violations, as text. These are data, which viewers may not see."""

    columns: tuple[str, ...]
    rows: tuple[tuple[str | None, ...], ...]


class Ruling(Struct, frozen=True, omit_defaults=True):
    """What one rule found."""

    outcome: CheckOutcome
    #: Like "3 of 120 rows have no id". It holds no value from the data.
    summary: str
    rows: int | None = None
    violations: int | None = None
    samples: Samples | None = None
    #: What the database or the command said, which may quote data.
    detail: str = ""
    measured: Baseline | None = None


class CheckResult(Struct, frozen=True):
    #: As it was then, with its name, dataset, rule and severity.
    check: Check
    partition: str
    ruling: Ruling
    started_at: float
    ended_at: float

    @property
    def has_passed(self) -> bool:
        return self.ruling.outcome == "passed"

    @property
    def is_grave(self) -> bool:
        """Whether the data must not be read: an `error` check failed, or could not run."""
        return self.check.severity == "error" and not self.has_passed

    @property
    def sentence(self) -> str:
        """For anyone to read, since it holds no value from the data."""
        verb = "could not run" if self.ruling.outcome == "error" else self.ruling.outcome
        where = self.check.dataset + (f" [{self.partition}]" if self.partition else "")
        sentence = f"check {self.check.name} {verb} on {where}: {self.ruling.summary}"
        if self.check.compares and self.ruling.outcome == "failed":
            return f"{sentence} (if meant: `sched check accept {quote(self.check.dataset)}`)"
        return sentence
