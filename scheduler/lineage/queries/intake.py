"""From the rows of histories to the queries that ran."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, tzinfo

from scheduler.core.dialects import default_schema_of, switches_databases
from scheduler.core.errors import RefusedError
from scheduler.lineage.inputs import Input, Problems, readable
from scheduler.lineage.queries import fields, times
from scheduler.lineage.queries.effects import Scope, digest, parts_of
from scheduler.lineage.queries.rows import Format, History, Row
from scheduler.lineage.queries.shapes import shape_of
from scheduler.lineage.queries.spool import UNDATED, Query, Spool

#: The lengths at which histories cut a query's text off.
_CUT_AT = {"redshift": 4000, "snowflake": 100_000}
#: A connection to these is to one database, which names leave out.
_ONE_DATABASE = ("postgres", "redshift", "materialize", "risingwave", "oracle")


@dataclass
class Intake:
    spool: Spool
    dialect: str | None
    format: Format | None = None
    #: The headings that the user gave, by field.
    named: Mapping[str, str] = field(default_factory=dict)
    zone: tzinfo = UTC
    dates: times.DateOrder | None = None
    problems: Problems = field(default_factory=Problems)
    queries: int = 0
    failed: int = 0
    without_text: int = 0
    without_user: int = 0
    without_time: int = 0

    def take(self, source: Input) -> None:
        history = History(source, self.named, self.problems)
        line = 0
        try:
            with self.problems.noted(source.name):
                for row in history.rows(self.format, self.dialect):
                    line = row.line
                    self._take_row(source.name, row)
        except times.AmbiguousDateError as error:
            raise RefusedError(f"{source.name}:{line}: {error}") from None

    def _take_row(self, file: str, row: Row) -> None:
        self.queries += 1
        if "text" not in row.values:
            self.without_text += 1
        elif fields.has_failed(row.values):
            self.failed += 1
        else:
            with self.problems.noted(file, row.line):
                self._spool(file, row)

    def _spool(self, file: str, row: Row) -> None:
        text, at, user = self._text(row), UNDATED, ""
        with self.problems.noted(file, row.line):
            user = readable(row.values.get("user", ""))
        if "time" in row.values:
            with self.problems.noted(file, row.line):
                at = times.seconds(row.values["time"], self.zone, self.dates)
        session = row.values.get("session", "")
        if not row.is_script:
            self.without_user += not user
            self.without_time += at == UNDATED
        shape = shape_of(text, self.dialect)
        scope = self._scope(row.values)
        query = Query(at, file, row.line, row.is_script, user, session, *scope, digest(shape))
        if session and not row.is_script and (parts := parts_of(text, shape, self.dialect)):
            for part in parts:
                self.spool.add(query._replace(shape=digest(shape_of(part, self.dialect))), part)
        else:
            self.spool.add(query, text)

    def _text(self, row: Row) -> str:
        text = row.values["text"]
        if len(text) == _CUT_AT.get(self.dialect or "") and not row.is_script:
            raise RefusedError(
                f"the query has exactly {len(text):,} characters, at which this database's history "
                "cuts it off. Export its whole text."
            )
        if self.dialect == "redshift" and "\n" not in text:
            # Its history spells line breaks out, and a comment would run on to the end.
            return text.replace("\\r", " ").replace("\\n", "\n")
        return text

    def _scope(self, values: Mapping[str, str]) -> Scope:
        catalog, database, schema = (
            values.get(name, "").lower() for name in ("catalog", "database", "schema")
        )
        dialect = self.dialect or "ansi"
        if dialect in _ONE_DATABASE:
            return Scope(schema)
        if schema or switches_databases(dialect):
            catalog = catalog or database
            schema = schema or (default_schema_of(dialect) if catalog else "")
        else:
            schema = database
        return Scope(f"{catalog}.{schema}".lstrip(".") if schema else "", catalog)
