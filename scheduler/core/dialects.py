"""SQL dialects: their names, default schemas and quoting. This module does not load sqlglot."""

from typing import NamedTuple

from scheduler.core.errors import RefusedError, nearest

#: sqlglot's dialects of SQL, and the two that it lacks.
DIALECTS = (
    *("ansi", "athena", "bigquery", "clickhouse", "databricks", "doris", "dremio", "drill"),
    *("druid", "duckdb", "dune", "exasol", "fabric", "hive", "impala", "materialize", "mysql"),
    *("oracle", "postgres", "presto", "redshift", "risingwave", "singlestore", "snowflake"),
    *("solr", "spark", "spark2", "sqlite", "starrocks", "tableau", "teradata", "trino", "tsql"),
)

_SPELLINGS = {name: name for name in DIALECTS} | {
    "awsathena": "athena",
    "cockroachdb": "postgres",
    "googlesql": "bigquery",
    "greenplum": "postgres",
    "hiveql": "hive",
    "mariadb": "mysql",
    "mssql": "tsql",
    "pg": "postgres",
    "postgresql": "postgres",
    "sparksql": "spark",
    "sqlite3": "sqlite",
    "sqlserver": "tsql",
    "synapse": "tsql",
    "teradatasql": "teradata",
    "transactsql": "tsql",
}
_FAMILIES = {
    **dict.fromkeys(("databricks", "impala", "spark", "spark2"), "hive"),
    **dict.fromkeys(("doris", "singlestore", "starrocks"), "mysql"),
    **dict.fromkeys(("materialize", "redshift", "risingwave"), "postgres"),
    **dict.fromkeys(("athena", "dune", "presto"), "trino"),
    "fabric": "tsql",
}
#: By family.
_DEFAULT_SCHEMAS = {
    **dict.fromkeys(("duckdb", "sqlite"), "main"),
    **dict.fromkeys(("postgres", "snowflake"), "public"),
    "hive": "default",
    "tsql": "dbo",
}
_SEPARATORS = str.maketrans("", "", " -_")


def dialect_named(name: str) -> str:
    """The member of DIALECTS that `name` spells."""
    if dialect := _SPELLINGS.get(name.lower().translate(_SEPARATORS)):
        return dialect
    advice = nearest(name, _SPELLINGS, f"Use one of {', '.join(DIALECTS)}.")
    raise RefusedError(f'There is no SQL dialect "{name}". {advice}')


def dialect_of_url(url: str) -> str | None:
    """The dialect of a SQLAlchemy URL, or of its scheme alone, if that is a known one."""
    return _SPELLINGS.get(url.partition(":")[0].partition("+")[0].lower())


def sqlglot_name(dialect: str | None) -> str:
    """The dialect of sqlglot's that comes closest."""
    return {"ansi": "", "impala": "hive"}.get(dialect or "ansi", dialect or "")


def family_of(dialect: str) -> str:
    """The dialect whose clients, scripting and rules for names this one shares."""
    return _FAMILIES.get(dialect, dialect)


def default_schema_of(dialect: str) -> str:
    """Where a table with a bare name lies, unless that is set up otherwise. It may be empty."""
    return _DEFAULT_SCHEMAS.get(family_of(dialect), "")


def switches_databases(dialect: str) -> bool:
    """Whether the database that a session uses holds schemas, instead of being one."""
    return family_of(dialect) in ("snowflake", "tsql")


class Quoting(NamedTuple):
    """Where strings, quoted names and comments begin and end."""

    backslash_escapes: bool = False
    #: Or else "a" is a name.
    double_quoted_strings: bool = False
    bracketed_names: bool = False
    nested_comments: bool = True
    line_comments: tuple[str, ...] = ("--",)


_FLAT = Quoting(nested_comments=False)
_LIKE_C = _FLAT._replace(backslash_escapes=True, double_quoted_strings=True)
#: By dialect, or else by family. sqlglot knows this too, but loading it would double the time that
#: a short SQL job takes. A test compares the two.
_QUOTING = {
    **dict.fromkeys(("bigquery", "mysql"), _LIKE_C._replace(line_comments=("--", "#"))),
    **dict.fromkeys(("drill", "solr"), Quoting(double_quoted_strings=True)),
    **dict.fromkeys(("exasol", "tsql"), Quoting(bracketed_names=True)),
    **dict.fromkeys(("oracle", "trino"), _FLAT),
    "clickhouse": Quoting(backslash_escapes=True, line_comments=("--", "#")),
    "dremio": Quoting(line_comments=("--", "//")),
    "hive": _LIKE_C,
    "redshift": Quoting(backslash_escapes=True),
    "snowflake": _FLAT._replace(backslash_escapes=True, line_comments=("--", "//")),
    "sqlite": _FLAT._replace(bracketed_names=True),
    "tableau": Quoting(double_quoted_strings=True, bracketed_names=True),
}


def quoting_of(dialect: str) -> Quoting:
    return _QUOTING.get(dialect) or _QUOTING.get(family_of(dialect), Quoting())
