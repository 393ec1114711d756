"""What makes a table or index on PostgreSQL mean the same as on SQLite. Importing it is enough.

It is kept out of the tables and migrations, so that none can forget it, and so that commands on
SQLite need not load PostgreSQL's dialect.
"""

from typing import Any

from sqlalchemy import Text
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.schema import CreateColumn, CreateIndex
from sqlalchemy.sql.compiler import DDLCompiler


@compiles(CreateColumn, "postgresql")
def _ordered_by_code_point(create: CreateColumn, compiler: DDLCompiler, **more: Any) -> str:
    spelled: str = compiler.visit_create_column(create, **more)  # type: ignore[no-untyped-call]
    return spelled + (' COLLATE "C"' if isinstance(create.element.type, Text) else "")


@compiles(CreateIndex, "postgresql")
def _as_partial(create: CreateIndex, compiler: DDLCompiler, **more: Any) -> str:
    options = create.element.dialect_options
    options["postgresql"]["where"] = options["sqlite"]["where"]
    spelled: str = compiler.visit_create_index(create, **more)  # type: ignore[no-untyped-call]
    return spelled
