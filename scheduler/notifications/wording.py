"""Messages as text and as JSON, and many of them as one."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import msgspec
from msgspec.structs import replace

from scheduler.core.notifications import Message, Share
from scheduler.core.reasons import command
from scheduler.core.units import counted, listed, printable

MOST_NAMES = 5
_MOST_OWNERS = 6
_MOST_LINES = 10
_MOST_ITEMS = 1000
_LONGEST_LINE = 160

_DIGEST_TITLES = {
    "failed": "failures",
    "recovered": "recoveries",
    "late": "late datasets",
    "check-failed": "failed checks",
    "schema-changed": "schema changes",
    "schema-broken": "breaking schema changes",
    "definition-changed": "changed definitions",
    "dataset-viewed": "views of datasets",
}


def can_be_digested(event: str) -> bool:
    """What a person wrote always goes whole."""
    return event in _DIGEST_TITLES


def digest(messages: Sequence[Message]) -> Message:
    """Of messages with one event. It keeps what they have in common."""
    last = messages[-1]
    keys = ("job", "dataset", "partition", "run", "owner", "author", "remedy", "link")
    differing = {key: None for key in keys if len({getattr(m, key) for m in messages}) > 1}
    common = replace(last, **differing)
    remedy = common.remedy
    if last.event == "failed" and not remedy and all(message.job for message in messages):
        remedy = command("rerun", common.job) if common.job else f"{command('rerun')} --failed"
    title = f"{len(messages):,} {_DIGEST_TITLES[last.event]}"
    return replace(
        common,
        title=f"{common.subject}: {title}" if common.subject else title,
        reason="\n".join(_lines(messages)),
        blocked=_merged([message.blocked for message in messages]),
        downstream=_merged([message.downstream for message in messages]),
        remedy=remedy,
        link=last.link,
        count=len(messages),
        items=[replace(each, blocked=[], downstream=[]) for each in messages[:_MOST_ITEMS]],
    )


def body(message: Message) -> str:
    """All but the title."""
    lines = [
        *map(printable, message.reason.splitlines()),
        _shares("Blocked", message.blocked),
        _shares("Downstream", message.downstream),
        message.owner and f"Owner: {printable(message.owner)}",
        message.remedy and f"To clear it: {message.remedy}",
        message.link,
    ]
    return "\n".join(filter(None, lines))


def payload(message: Message) -> dict[str, Any]:
    fields: dict[str, Any] = msgspec.to_builtins(message)
    return {"text": f"{message.title}\n{body(message)}".strip(), **fields}


def _lines(messages: Sequence[Message]) -> Iterator[str]:
    for message in messages[:_MOST_LINES]:
        line = ": ".join(filter(None, [message.title, " ".join(message.reason.split())]))
        yield f"- {line[:_LONGEST_LINE]}{'…' if line[_LONGEST_LINE:] else ''}"
    if rest := messages[_MOST_LINES:]:
        yield f"And {len(rest):,} more."


def _merged(lists: Sequence[Sequence[Share]]) -> list[Share]:
    """Only the first names of each are known, so a count may be too low."""
    by_owner: dict[str | None, list[Share]] = defaultdict(list)
    for share in (share for shares in lists for share in shares):
        by_owner[share.owner].append(share)
    merged = []
    for owner, shares in by_owner.items():
        names = list({name: None for share in shares for name in share.names})
        count = max(len(names), *(share.count for share in shares))
        merged.append(Share(owner, count, names[:MOST_NAMES]))
    return merged


def _shares(label: str, shares: Sequence[Share]) -> str:
    def said(share: Share) -> str:
        rest = share.count - len(share.names)
        names = listed([*share.names, f"{rest:,} more"] if rest else share.names, MOST_NAMES)
        return f"{names} ({share.owner or 'no owner'})"

    parts = list(map(said, shares[:_MOST_OWNERS]))
    if others := shares[_MOST_OWNERS:]:
        parts.append(f"and those of {counted(len(others), 'more owner')}")
    return printable(f"{label}: {'; '.join(parts)}") if parts else ""
