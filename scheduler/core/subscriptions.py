"""Who wants to hear of what."""

import re
from typing import Annotated, Any

from msgspec import Struct, field

from scheduler.core import fields as f
from scheduler.core.errors import RefusedError, nearest
from scheduler.core.fields import Field, Located, Shape

#: Trouble, the warning of it, and its end.
USUAL_EVENTS = (
    *("failed", "recovered", "late", "check-failed"),
    *("schema-broken", "incident", "announcement"),
)
EVENTS = (*USUAL_EVENTS, "schema-changed", "definition-changed", "dataset-viewed")

DEFAULT_TIMEOUT_S = 30.0


def _events(raw: Any) -> tuple[str, ...]:
    words = (word.strip() for text in f.texts(raw) for word in text.split(","))
    named = [re.sub(r"[\s_.-]+", "-", word.lower()) for word in words if word]
    if not named:
        raise RefusedError(f"it names no event. The events are {', '.join(EVENTS)}.")
    if unknown := [name for name in named if name not in (*EVENTS, "all")]:
        remedy = nearest(unknown[0], EVENTS, f"The events are {', '.join(EVENTS)}.")
        raise RefusedError(f'there is no event "{unknown[0]}". {remedy}')
    return tuple(event for event in EVENTS if event in named or "all" in named)


def _only(flags: str, description: str, located: Located | None = None) -> Field:
    return Field(flags, description, f.texts, Shape.MANY, located)


class Subscription(Struct, frozen=True, omit_defaults=True):
    url: Annotated[str | None, Field("", "An Apprise URL, or that of a webhook.", f.text)] = None
    command: Annotated[
        str | None,
        Field("--command CMD", "Run this in place of a URL, with JSON on its input.", f.command),
    ] = None
    on: Annotated[
        tuple[str, ...],
        Field(
            "--on EVENT",
            f"One of {', '.join(EVENTS)}, or all. Default: all but the last three.",
            _events,
            Shape.MANY,
        ),
    ] = USUAL_EVENTS
    jobs: Annotated[tuple[str, ...], _only("--job JOB", "Only this job and its outputs.")] = ()
    datasets: Annotated[
        tuple[str, ...],
        _only("--dataset DATASET", "Only this dataset and its writers.", Located.DATASET),
    ] = ()
    owners: Annotated[tuple[str, ...], _only("--owner NAME", "Only what concerns them.")] = ()
    tags: Annotated[tuple[str, ...], _only("--tag TAG", "Only what has this tag.")] = ()
    namespaces: Annotated[tuple[str, ...], _only("--namespace NAME", "Only under NAME/.")] = ()
    details: Annotated[
        bool,
        Field(
            "--details/--no-details",
            "Quote a failure's last log line, which may hold data.",
            f.switch,
            Shape.SWITCH,
        ),
    ] = False
    timeout_s: Annotated[
        float,
        Field(
            "--timeout DURATION",
            "How long a command or a webhook may take. Default: 30s.",
            f.positive_duration,
        ),
    ] = field(default=DEFAULT_TIMEOUT_S, name="timeout")
