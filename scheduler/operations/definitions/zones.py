"""The time zone of this machine."""

import os
from contextlib import suppress

from scheduler.core.cron import parse_zone
from scheduler.core.errors import RefusedError


def local_zone() -> str:
    """Its IANA name: that in TZ, else the system's, else UTC."""
    # tzlocal reads TZ only once, and knows only those names in it that Windows has too.
    if named := os.environ.get("TZ"):
        with suppress(RefusedError):
            return parse_zone(named.removeprefix(":"))
    import tzlocal

    try:
        return parse_zone(tzlocal.get_localzone_name() or "UTC")
    except (LookupError, ValueError, RefusedError):
        return "UTC"
