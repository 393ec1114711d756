"""Scripts are cut where the dialect's client would cut them, and dialects go by many names."""

import pytest
from sqlglot import Dialect

from scheduler.core.dialects import (
    DIALECTS,
    Quoting,
    dialect_named,
    dialect_of_url,
    family_of,
    quoting_of,
    sqlglot_name,
)
from scheduler.core.errors import RefusedError
from scheduler.lineage.sql.scripts import read_script
from scheduler.lineage.sql.statements import Statement, split


@pytest.mark.parametrize(
    ("dialect", "statement"),
    [
        ("ansi", "SELECT 'a;''b', \"c;d\" /* ; */ FROM t -- ;\nWHERE x"),
        ("postgres", r"SELECT 'a\'"),
        ("postgres", r"SELECT E'a\';' /* /* ; */ ; */ FROM t"),
        ("postgres", "DO $body$ BEGIN PERFORM $$;$$; END $body$"),
        ("mysql", "SELECT 'a\\';', `b;` # ;\nFROM t"),
        ("bigquery", "SELECT '''a';\nb'''"),
        ("bigquery", "BEGIN SELECT 1; IF x THEN SELECT 2; END IF; END"),
        ("tsql", "SELECT [a;b] FROM t"),
        ("sqlite", "CREATE TRIGGER g AFTER INSERT ON t BEGIN SELECT CASE WHEN 1 THEN 2 END; END"),
        ("sqlite", "BEGIN"),
        ("duckdb", "INSERT INTO t VALUES (1, ';'), (2, ');'), (3, '')"),
    ],
)
def test_a_statement_ends_only_at_its_own_semicolon(dialect, statement):
    found = split(f"{statement};\nSELECT 9", dialect)
    assert [each.text for each in found] == [statement, "SELECT 9"]


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_a_statement_has_the_line_of_its_first_word(newline):
    text = newline.join(["\ufeff-- first", "", "SELECT 1;;", "/* a", "b */ SELECT 2; SELECT 3"])
    assert [each.line for each in split(text, None)] == [3, 5, 5]


def test_blanks_and_comments_are_no_statements():
    assert split(" ;\n-- a\n/* b */;", "postgres") == []


@pytest.mark.parametrize(
    ("dialect", "text", "expected"),
    [
        ("tsql", "SELECT 1\nGO\nSELECT 2\ngo 3\n", ["SELECT 1", "SELECT 2"]),
        ("mysql", "DELIMITER //\nDO 1; DO 2//\nDELIMITER ;\nDO 3;", ["DO 1; DO 2", "DO 3"]),
        ("postgres", "COPY t FROM STDIN;\nit's;\n\\.\nSELECT 1", ["COPY t FROM STDIN", "SELECT 1"]),
    ],
)
def test_a_clients_own_delimiters_are_followed(dialect, text, expected):
    assert [each.text for each in split(text, dialect)] == expected


@pytest.mark.parametrize(
    ("dialect", "command"), [("postgres", r"\copy t FROM 'a.csv'"), ("sqlite", ".import a.csv t")]
)
def test_a_command_for_the_client_ends_with_its_line(dialect, command):
    assert split(f"{command}\nSELECT 1", dialect) == [
        Statement(command, 1, is_client_command=True),
        Statement("SELECT 1", 2),
    ]


@pytest.mark.parametrize(
    ("name", "dialect"),
    [("PostgreSQL", "postgres"), ("SQL Server", "tsql"), ("T-SQL", "tsql"), ("spark_sql", "spark")],
)
def test_a_dialect_is_known_by_its_usual_spellings(name, dialect):
    assert dialect_named(name) == dialect


def test_a_misspelt_dialect_is_refused_with_the_nearest():
    with pytest.raises(RefusedError, match=r'no SQL dialect "snowflak".*snowflake'):
        dialect_named("snowflak")


def test_a_url_tells_its_dialect_whatever_the_driver():
    assert dialect_of_url("postgresql+psycopg://host/db") == "postgres"
    assert dialect_of_url("unheard://host/db") is None


@pytest.mark.parametrize("dialect", DIALECTS)
def test_every_dialect_reads_a_plain_insert(dialect):
    script = read_script("INSERT INTO t (a, b) SELECT c, d FROM s", dialect_named(dialect))
    assert script.problems == []
    assert [each.name for each in (*script.inputs, *script.outputs)] == ["s", "t"]


@pytest.mark.parametrize("dialect", DIALECTS)
def test_a_dialect_quotes_as_sqlglot_has_it(dialect):
    # Athena runs queries on Trino, and StarRocks takes MySQL's clients.
    engine = {"athena": "trino", "starrocks": "mysql"}.get(dialect, dialect)
    rules = Dialect.get_or_raise(sqlglot_name(engine)).tokenizer_class
    assert quoting_of(dialect) == Quoting(
        backslash_escapes="\\" in rules.STRING_ESCAPES,
        double_quoted_strings='"' not in rules.IDENTIFIERS,
        bracketed_names=("[", "]") in rules.IDENTIFIERS,
        nested_comments=rules.NESTED_COMMENTS and family_of(dialect) != "hive",
        line_comments=tuple(mark for mark in rules.COMMENTS if mark in ("--", "#", "//")),
    )
