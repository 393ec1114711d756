"""What differs between the kinds of item, in reading and writing them."""

import unicodedata
from collections.abc import Iterator, Mapping
from typing import Any, Generic, TypeVar

from msgspec import Struct

from scheduler.core import fields
from scheduler.core.errors import RefusedError
from scheduler.datasets.aliases import Spellings
from scheduler.operations.definitions.drafts import Difference, Plan, Written, differences
from scheduler.operations.paths import Folder
from scheduler.operations.workspace import Workspace
from scheduler.store.database import Transaction

S = TypeVar("S", bound=Struct)

MAX_NAME_LENGTH = 200


class Kind(Generic[S]):
    #: The field that plain text stands for in a job file, as in `churn: Customers who left.`
    shorthand: str | None = None
    #: For messages.
    example = "NAME: {description: …}"

    def entries(self, name: str, value: Any) -> Iterator[tuple[str, Any]]:
        """The items, each with its name, that one key of a job file's section stands for."""
        yield name, value

    def respelled(self, written: Written) -> Written:
        """With only the fields that its struct has."""
        return written

    def settle(
        self, workspace: Workspace, written: Written, item: S, plan: Plan, known: Spellings
    ) -> tuple[str, S]:
        """Its name and itself as they are stored. The plan lacks only the later items."""
        return plain_name(written.name), item

    def notes(
        self, workspace: Workspace, items: Mapping[str, S], plan: Plan
    ) -> dict[str, list[str]]:
        """By name, on those that were added or changed."""
        return {}

    def differences(self, name: str, old: S, new: S) -> list[Difference]:
        return differences(old, new)

    def stored(self, tx: Transaction, name: str, plan: Plan) -> None:
        """Store whatever goes with adding, changing or removing it."""

    def exported(self, items: dict[str, S], folder: Folder) -> Any:
        """Its section, as a job file in `folder` would give it."""
        return {name: fields.spelled(item) for name, item in items.items()}


def plain_name(text: str) -> str:
    name = unicodedata.normalize("NFC", fields.text(text)).strip()
    if not name or len(name) > MAX_NAME_LENGTH or not name.isprintable():
        raise RefusedError(f"its name has to be 1 to {MAX_NAME_LENGTH} printable characters.")
    return name
