"""Table and column lineage from SQL, on sqlglot, which is loaded only once there is SQL to read."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from scheduler.lineage.sql.results import Schemas, Script


def read_script(
    text: str, dialect: str | None, *, schemas: "Schemas | None" = None, columns: bool = True
) -> "Script":
    from scheduler.lineage.sql import scripts

    return scripts.read_script(text, dialect, schemas=schemas, columns=columns)
