"""Who wants to hear of what."""

from typing import Annotated

from msgspec import Struct

from scheduler.core import fields as f
from scheduler.core.fields import Field


class Subscription(Struct, frozen=True, omit_defaults=True):
    url: Annotated[str | None, Field("", "An Apprise URL.", f.text)] = None
