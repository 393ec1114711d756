"""Handing one message to a webhook, a command or Apprise."""

import os
import shlex
from collections.abc import Mapping
from tempfile import TemporaryFile

import msgspec
from msgspec.structs import replace

from scheduler import __version__
from scheduler.core.definitions import DEFAULT_SHELL
from scheduler.core.notifications import Message
from scheduler.core.subscriptions import Subscription
from scheduler.core.units import format_duration, printable
from scheduler.datasets.children import last_line, run_child
from scheduler.datasets.guard import secrets_among, without
from scheduler.datasets.readings import SensorError
from scheduler.notifications import addresses, wording

_LONGEST_ERROR = 300
_IN_ENVIRONMENT = ("id", "title", "text", "job", "dataset", "partition", "run", "owner", "link")


def send(message: Message, to: Subscription, root: str) -> str | None:
    """Returns why it was not taken, if it was not, without any secret."""
    if to.url is None:
        said = _run(message, to.command or "", to.timeout_s, root)
        error = addresses.masked(without(secrets_among(os.environ), said or ""))
    elif unset := addresses.unset_variables(to.url, os.environ):
        error = f"its URL names ${{{unset[0]}}}, which is not set where sched runs"
    else:
        url = addresses.expanded(to.url, os.environ)
        said = (
            _post(message, url, to.timeout_s)
            if addresses.is_webhook(url)
            else _through_apprise(message, url)
        )
        error = addresses.scrubbed(said or "", to.url, os.environ)
    return printable(error[:_LONGEST_ERROR]) or None


def _through_apprise(message: Message, url: str) -> str | None:
    from scheduler.notifications import services  # slow to import

    return services.send(url, message.title, wording.body(message), message.tone)


def _post(message: Message, url: str, timeout_s: float) -> str | None:
    import requests  # slow to import

    try:
        with requests.post(
            url,
            data=msgspec.json.encode(wording.payload(message)),
            headers={"Content-Type": "application/json", "User-Agent": f"sched/{__version__}"},
            timeout=timeout_s,
            # After a redirect it would be a GET, whose success would pass for a delivery.
            allow_redirects=False,
            stream=True,
        ) as answer:
            return None if answer.status_code < 300 else f"it answered {answer.status_code}"
    except requests.Timeout:
        return f"it did not answer within {format_duration(timeout_s)}"
    except requests.exceptions.SSLError:
        return "its TLS certificate was not accepted"
    except requests.ConnectionError:
        return "it cannot be reached, or hung up"
    except (requests.RequestException, ValueError):
        return "its URL is malformed"


def _run(message: Message, command: str, timeout_s: float, root: str) -> str | None:
    argv = [*shlex.split(DEFAULT_SHELL), "-c", command]
    env = {key: value for key, value in os.environ.items() if not key.startswith("SCHED_")}
    env |= {**_variables(message), "SCHED_WORKSPACE": root}
    try:
        with TemporaryFile() as given:
            given.write(msgspec.json.encode(wording.payload(message)) + b"\n")
            given.seek(0)
            finished = run_child("its command", argv, root, env, stdin=given, timeout_s=timeout_s)
    except SensorError as error:
        return str(error).rstrip(".")
    except OSError as error:
        return f"its command cannot be started: {error.strerror}"
    said = f"its command ended with {finished.exit_code}: {last_line(finished.complaints)}"
    return said.removesuffix(": ") if finished.exit_code else None


def _variables(message: Message) -> Mapping[str, str]:
    # A variable has no room for a digest's items, nor for every owner.
    few = slice(wording.MOST_NAMES)
    short = replace(
        message, items=[], blocked=message.blocked[few], downstream=message.downstream[few]
    )
    fields = wording.payload(short) | {"text": wording.payload(message)["text"]}
    return {
        "SCHED_EVENT": message.event,
        "SCHED_EVENT_JSON": msgspec.json.encode(fields).decode(),
        **{f"SCHED_EVENT_{key.upper()}": str(fields[key] or "") for key in _IN_ENVIRONMENT},
    }
