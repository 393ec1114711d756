"""Slack, mail and whatever else Apprise reaches. It is slow to import, and so is this."""

import logging
import re

import apprise

from scheduler.core.errors import RefusedError, nearest

#: Apprise escapes Slack's <!channel>. Other chats call everyone on these plain words.
_MENTION = re.compile(r"(?<!\w)@(?=(?:everyone|here|channel|all|room)\b)", re.IGNORECASE)
_TONES = {"bad": apprise.NotifyType.FAILURE, "good": apprise.NotifyType.SUCCESS}

# Its log may quote a URL.
logging.getLogger("apprise").propagate = False


def check_scheme(url: str) -> None:
    scheme = url.partition("://")[0].lower()
    known = apprise.NotificationManager().schemas()  # type: ignore[no-untyped-call]
    if scheme not in (*known, "http", "https"):
        remedy = nearest(scheme, known, "Use slack://, mailto://, https:// or one of its others.")
        raise RefusedError(f'Apprise knows no service "{scheme}". {remedy}')


def check(url: str) -> None:
    if not _notifier(url):
        check_scheme(url)
        raise RefusedError(
            "Apprise cannot use that URL: a token, a host or an address is missing or malformed. "
            "Compare it with https://appriseit.com/services/."
        )


def send(url: str, title: str, body: str, tone: str) -> str | None:
    """Returns why it failed, if it did, in words that may quote the URL."""
    if not (notifier := _notifier(url)):
        return "Apprise cannot use its URL"
    title, body = (_MENTION.sub("@\N{ZERO WIDTH SPACE}", text) for text in (title, body))
    result = notifier.notify(
        body or title,
        title,
        _TONES.get(tone, apprise.NotifyType.INFO),
        body_format=apprise.NotifyFormat.TEXT,
        log_level=logging.WARNING,
    )
    if result:
        return None
    return next((entry.message for entry in result.logs()), "it was not taken").rstrip(".")


def _notifier(url: str) -> apprise.Apprise | None:
    asset = apprise.AppriseAsset(app_id="sched", app_desc="sched", image_url_mask="")
    notifier = apprise.Apprise(asset=asset)
    # Given the text, `add` would split it into several URLs.
    service = apprise.Apprise.instantiate(url, asset=asset)
    return notifier if service is not None and notifier.add(service) else None
