"""Checks on data."""

from typing import Annotated, Literal

from msgspec import Struct

from scheduler.core import fields as f
from scheduler.core.fields import Field

Severity = Literal["info", "warning", "error"]


class Check(Struct, frozen=True, omit_defaults=True):
    dataset: Annotated[str, Field("", "The dataset that it looks at.", f.text)] = ""
    rule: Annotated[str, Field("", "What has to hold.", f.text)] = ""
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
