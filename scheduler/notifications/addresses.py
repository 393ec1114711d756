"""The URLs of receivers: filling in their variables, and keeping their tokens unseen.

Each service has its tokens somewhere else, so all counts as secret that is not known to be plain.
"""

import os
import re
from collections.abc import Iterator, Mapping
from itertools import count
from urllib.parse import quote, unquote

from scheduler.core.errors import RefusedError
from scheduler.core.passwords import VARIABLE

MAX_URL_LENGTH = 4000

_URL = re.compile(
    r"(?P<scheme>[A-Za-z][\w+.-]{0,30})://(?:(?P<user>[^:/?]*)(?::(?P<password>[^/?]*))?@)?"
    r"(?P<host>[^/?]*)(?P<path>[^?]*)(?:\?(?P<query>.*))?",
    re.DOTALL,
)
_URL_IN_TEXT = re.compile(r"""\b[A-Za-z][\w+.-]{0,30}://[^\s'"`]+""")
_HOST = re.compile(r"(\[[0-9a-fA-F:.]+\]|[\w.-]+)(:\d{1,5})?")
_MAIL_ADDRESS = re.compile(r"[\w.+-]+@[\w-]+(?:\.[\w-]+)+")

_MAIL = ("mailto", "mailtos")
_WEBHOOKS = ("http", "https", "json", "jsons", "form", "forms", "xml", "xmls")
_PLAIN_WORDS = {"api", "alerts", "events", "hook", "hooks", "services", "webhook", "webhooks"}
_PLAIN_PARAMETERS = {"to", "cc", "bcc", "from", "name", "smtp", "mode", "format"}
#: By host, the services whose own webhooks want more than plain JSON, and so go through Apprise.
_SERVICES = {
    "hooks.slack.com": "slack",
    "hooks.slack-gov.com": "slack",
    "discord.com": "discord",
    "discordapp.com": "discord",
    "chat.googleapis.com": "gchat",
}


def check_form(url: str) -> None:
    """It is never quoted: it may hold a token."""
    if VARIABLE.fullmatch(url):
        return
    if len(url) > MAX_URL_LENGTH or not url.isprintable() or not (parts := _URL.fullmatch(url)):
        raise RefusedError(
            "that is not a receiver's URL. Write it like https://host/hook, "
            "slack://${TOKEN}/#channel or mailto://smtp.host?from=ADDRESS&to=ADDRESS."
        )
    if "${" in VARIABLE.sub("", url):
        raise RefusedError("the URL has a ${ that names no variable. Write it like ${TOKEN}.")
    if is_webhook(url) and not _HOST.fullmatch(VARIABLE.sub("0", parts["host"])):
        raise RefusedError("the URL's host or port is malformed. Write it like https://host:8443/.")


def service_of(url: str) -> str:
    """Apprise's scheme for it, "mail" or "webhook". Empty where a variable hides it."""
    if not (parts := _URL.fullmatch(url)):
        return ""
    if (scheme := parts["scheme"].lower()) in ("http", "https"):
        return _SERVICES.get(parts["host"].lower(), "webhook")
    return "mail" if scheme in _MAIL else scheme


def is_webhook(url: str) -> bool:
    return service_of(url) == "webhook"


def unset_variables(url: str, environ: Mapping[str, str]) -> list[str]:
    return [name for name in VARIABLE.findall(url) if not environ.get(name)]


def expanded(url: str, environ: Mapping[str, str]) -> str:
    """A value is escaped in the user, the password and the query. Elsewhere it may be a path."""
    parts = _URL.fullmatch(url)
    escaped = [parts.span(name) for name in ("user", "password", "query")] if parts else []

    def value(variable: re.Match[str]) -> str:
        text = environ[variable[1]].strip()
        is_escaped = any(start <= variable.start() < end for start, end in escaped)
        return quote(os.fsencode(text), safe="") if is_escaped else text

    return VARIABLE.sub(value, url)


def masked(text: str) -> str:
    """A URL, or a command with URLs in it, with stars in place of all that may be secret."""
    return _masked(text) if _URL.fullmatch(text) else _URL_IN_TEXT.sub(_masked_match, text)


def exported(text: str, name: str) -> str:
    """Likewise, with a variable in place of each URL that holds a secret."""
    stem = re.sub(r"[^A-Z0-9]+", "_", f"HIDDEN_{name.upper()}_URL")
    variables = (f"${{{stem}}}" if n == 1 else f"${{{stem}_{n}}}" for n in count(1))

    def hidden(url: str) -> str:
        return url if _masked(url) == url else next(variables)

    return hidden(text) if _URL.fullmatch(text) else _URL_IN_TEXT.sub(lambda m: hidden(m[0]), text)


def scrubbed(text: str, url: str, environ: Mapping[str, str]) -> str:
    """A receiver's complaint, less whatever it repeats of the URL's secrets."""
    whole = expanded(url, environ)
    secrets = {environ[name] for name in VARIABLE.findall(url)}
    secrets |= {whole[start:end] for start, end in _secret_spans(whole)}
    spellings = {each for s in secrets for each in (s, unquote(s)) if each[3:]}
    for secret in sorted(spellings, key=len, reverse=True):
        text = text.replace(secret, "***")
    return masked(text)


def for_viewers(url: str) -> str:
    """Where it leads, in words that anyone may see: a mail address, or "Slack #finance"."""
    service, parts = service_of(url), _URL.fullmatch(url)
    if not parts:
        return "Notifications"
    targets = [unquote(word) for word in re.split(r"[/,]", parts["path"])]
    targets += unquote(",".join(re.findall(r"(?:^|&)to=([^&]*)", parts["query"] or ""))).split(",")
    if service == "mail":
        own = [] if any(targets) else [f"{parts['user'] or ''}@{parts['host'].partition(':')[0]}"]
        return ", ".join(filter(_MAIL_ADDRESS.fullmatch, targets + own)) or "Mail"
    if parts["scheme"].lower() == "slack":
        return " ".join(["Slack", *(word for word in targets if word.startswith(("#", "@")))])
    return "Webhook" if service in _WEBHOOKS else service.capitalize()


def _masked_match(match: re.Match[str]) -> str:
    return _masked(match[0])


def _masked(url: str) -> str:
    for start, end in reversed(list(_secret_spans(url))):
        if VARIABLE.sub("", url[start:end]):
            url = f"{url[:start]}***{url[end:]}"
    return url


def _secret_spans(url: str) -> Iterator[tuple[int, int]]:
    if not (parts := _URL.fullmatch(url)):
        return
    scheme = parts["scheme"].lower()
    if parts["user"] and scheme not in _MAIL and not (parts["password"] and scheme in _WEBHOOKS):
        yield parts.span("user")
    if parts["password"]:
        yield parts.span("password")
    # A stray / or ? in a password would leave the start of it where the host is.
    is_host = _HOST.fullmatch(VARIABLE.sub("0", parts["host"]))
    if not (is_host and scheme in _MAIL + _WEBHOOKS):
        yield parts.span("host")
    for segment in re.compile(r"[^/]+").finditer(url, *parts.span("path")):
        word = unquote(segment[0])
        is_channel = scheme == "slack" and word.startswith(("#", "@"))
        is_mail = is_host and scheme in _MAIL and _MAIL_ADDRESS.fullmatch(word)
        if not (is_channel or is_mail or word in _PLAIN_WORDS):
            yield segment.span()
    for pair in re.compile(r"(?:([^&=]*)=)?([^&]+)").finditer(url, parts.end("path") + 1):
        if pair[1] not in _PLAIN_PARAMETERS:
            yield pair.span(2)
