"""Settings: `.sched/config.toml`, then `SCHED_*` variables, then flags."""

import os
import re
from collections.abc import Mapping
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated, Any

from msgspec import Struct, field

from scheduler.core import fields as f
from scheduler.core.errors import RefusedError, at, nearest
from scheduler.core.fields import Field, fields_of
from scheduler.core.retention import Keeping, parse_standing_age
from scheduler.core.units import parse_size

CONFIG_FILE = "config.toml"

_SMALLEST_LOG_LIMIT = 4096
_SHORTEST_WORKER_TIMEOUT_S = 3
#: Kombu takes a semicolon for the start of another URL, and each parameter for one of its own.
_BROKER = re.compile(
    r"((?P<tls>rediss)|redis|amqps?)://([^\s/@?#;]*@)?([\w.-]+|\[[0-9a-fA-F:]+\])(:(?P<port>\d+))?"
    r"(/[^\s@?#;]*)?(?(tls)([?&]ssl_(ca_certs|certfile|keyfile)=[^\s@?#;&]+)*)"
)
_ORIGIN = re.compile(r"(https?://(?:[a-z0-9._-]+|\[[0-9a-f:]+\])(?::[0-9]{1,5})?)/?")
_RECEIVER = re.compile(_ORIGIN.pattern + r"(?:/[\w./~%-]*)?", re.IGNORECASE | re.ASCII)


def _log_limit(raw: Any) -> int:
    if (size := parse_size(f.text(raw))) < _SMALLEST_LOG_LIMIT:
        raise RefusedError(f'"{raw}" would keep no log to speak of. Allow at least 4KB.')
    return size


def _age(raw: Any) -> str:
    return parse_standing_age(f.text(raw))


def read_origin(raw: Any) -> str:
    if not (match := _ORIGIN.fullmatch(f.text(raw).strip().lower())):
        raise RefusedError(
            f'"{raw}" will not do. Write it like https://sched.example.com, without a path.'
        )
    return match[1]


def _receiver(raw: Any) -> str:
    if not _RECEIVER.fullmatch(url := f.text(raw).strip()):
        # It is not quoted, since it may hold a password.
        raise RefusedError(
            "write it like http://marquez:5000, without a user or a query. "
            "Its key belongs in SCHED_OPENLINEAGE_API_KEY."
        )
    return url.rstrip("/")


def _database(raw: Any) -> str:
    if not re.match(r"postgres(ql)?(\+\w+)?://", url := f.text(raw).strip()):
        raise RefusedError(
            "write it like postgresql://sched:PASSWORD@db.internal/sched. "
            "Without it, the store is SQLite in .sched/."
        )
    if "${" in url:
        raise RefusedError(
            "it takes no ${VARIABLE}, which every job would inherit. Put the whole URL in "
            "SCHED_DATABASE_URL, or the password in ~/.pgpass."
        )
    from scheduler.datasets.connections import check_url

    check_url(url)
    return url


def _broker(raw: Any) -> str:
    url = f.text(raw).strip()
    if not (match := _BROKER.fullmatch(url)) or int(match["port"] or 0) > 65535:
        raise RefusedError(
            "write it like redis://:PASSWORD@broker.internal:6379/0 or "
            "amqp://sched:PASSWORD@broker.internal/VHOST, with %40 for an @ and %3B for a ; in the "
            "password. Only rediss:// takes parameters: ssl_ca_certs, ssl_certfile and ssl_keyfile."
        )
    return url


def _worker_timeout(raw: Any) -> float:
    if (timeout_s := f.duration(raw)) < _SHORTEST_WORKER_TIMEOUT_S:
        raise RefusedError(f'"{raw}" leaves no time to stop a command. Allow at least 3s.')
    return timeout_s


class Settings(Struct, frozen=True):
    slots: Annotated[
        int,
        Field(
            "-j --slots N",
            "How many commands run at once. Default: the number of cores, and at least 4.",
            f.whole(1, 10_000),
        ),
    ] = field(default_factory=lambda: max(4, os.cpu_count() or 1))
    host: Annotated[
        str, Field("--host ADDRESS", "The address to serve on. Default: 127.0.0.1.", f.text)
    ] = "127.0.0.1"
    port: Annotated[
        int,
        Field("--port N", "The port to serve on; 0 picks one. Default: 8765.", f.whole(0, 65535)),
    ] = 8765
    url: Annotated[
        str | None,
        Field(
            "--url URL",
            "What people open it as, if by a host name or through a proxy.",
            read_origin,
        ),
    ] = None
    database_url: Annotated[
        str | None, Field("", "The PostgreSQL database that holds the store.", _database)
    ] = None
    broker_url: Annotated[
        str | None, Field("", "The Redis or RabbitMQ server that tells workers of runs.", _broker)
    ] = None
    worker_timeout_s: Annotated[
        float,
        Field("", "How long a worker may be silent before its runs are lost.", _worker_timeout),
    ] = field(default=60.0, name="worker_timeout")
    watch: Annotated[bool, Field("", "Whether to listen for file events.", f.switch)] = True
    scan_interval_s: Annotated[
        float, Field("", "The time between scans of all files.", f.positive_duration)
    ] = field(default=30.0, name="scan_interval")
    log_limit_bytes: Annotated[
        int, Field("", "The most that is kept of one run's log.", _log_limit)
    ] = field(default=256 * 2**20, name="log_limit")
    keep_logs: Annotated[str | None, Field("", "How long logs are kept.", _age)] = None
    keep_history: Annotated[str | None, Field("", "How long history is kept.", _age)] = None
    openlineage_url: Annotated[
        str | None, Field("", "Where to send an OpenLineage event for each run.", _receiver)
    ] = None
    openlineage_namespace: Annotated[
        str, Field("", "The namespace of jobs in those events.", f.text)
    ] = "sched"

    def require_celery(self) -> None:
        """Only schedulers and workers need it, and other commands work without."""
        if self.broker_url and not (find_spec("celery") and find_spec("redis")):
            raise RefusedError(
                "broker_url is set, but Celery is missing. "
                "Run: pip install 'sched-workflows[celery]'"
            )

    def export_urls(self) -> None:
        """What starts commands goes by the variables, to know what to keep from them."""
        urls = {"SCHED_DATABASE_URL": self.database_url, "SCHED_BROKER_URL": self.broker_url}
        os.environ.update({name: url for name, url in urls.items() if url})

    @property
    def keeping(self) -> Keeping:
        return Keeping(self.keep_logs, self.keep_history)


def load_settings(state_dir: Path, environ: Mapping[str, str]) -> Settings:
    entries = fields_of(Settings)
    config = state_dir / CONFIG_FILE
    values = {}
    for key, value in read_config(config).items():
        if key not in entries:
            remedy = nearest(key, entries, f"The settings are {', '.join(entries)}.")
            raise RefusedError(f'{config}: there is no setting "{key}". {remedy}')
        with at(f"{config}: {key}"):
            raw = value if isinstance(value, list | dict) else str(value)
            values[entries[key].attribute] = entries[key].field.read(raw)
    for key, entry in entries.items():
        if text := environ.get(variable := f"SCHED_{key.upper()}"):
            with at(variable):
                values[entry.attribute] = entry.field.read(text)
    if "broker_url" in values and "database_url" not in values:
        raise RefusedError(
            "broker_url is set, but workers need a PostgreSQL store. "
            "Set SCHED_DATABASE_URL as well, or unset SCHED_BROKER_URL."
        )
    return Settings(**values)


def read_config(config: Path) -> dict[str, Any]:
    if not config.exists():
        return {}
    import tomllib  # slow to import, and many workspaces have no such file

    try:
        return tomllib.loads(config.read_text(encoding="utf-8-sig"))
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise RefusedError(
            f'{config}: {error}. Write UTF-8 lines like slots = 8 or log_limit = "64MB".'
        ) from None
