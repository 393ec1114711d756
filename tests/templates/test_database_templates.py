"""SQL, loads and exports, on SQLite, DuckDB, PostgreSQL and MariaDB."""

from datetime import UTC, date, datetime
from decimal import Decimal

import pytest

from tests.templates.starting import duck, failure_of, figures_of, register, rows_in

only_sqlite = pytest.mark.parametrize("warehouse", ["sqlite"], indirect=True)
only_postgresql = pytest.mark.parametrize("warehouse", ["postgres"], indirect=True)


def test_a_sql_file_takes_effect_whole_or_not_at_all(project, warehouse):
    statements = (
        "CREATE TABLE IF NOT EXISTS notes (who TEXT, note TEXT); -- it's :who; here\n"
        "DELETE FROM notes;\n"
        "INSERT INTO notes VALUES (:who, '100% :who; ?');\n"
    )
    project.write("jobs/notes.sql", statements)
    register(project, "notes", "sql", "-o", "db://wh/notes", "--env", "PARAM_WHO=O'Hara")
    project.sched("run", "notes")
    assert figures_of(project, "notes")["rows_written"] == 1
    project.write("jobs/notes.sql", statements.replace("100", "0") + "SELECT missing FROM notes")
    assert "jobs/notes.sql:4" in failure_of(project, "notes")
    assert warehouse("SELECT * FROM notes") == [("O'Hara", "100% :who; ?")]


@only_sqlite
def test_a_sql_file_without_statements_does_not_pass_for_a_write(project, warehouse):
    register(project, "totals", "sql", "-o", "db://wh/totals")
    assert "has no statement yet" in failure_of(project, "totals")


@only_sqlite
def test_a_partitions_date_is_bound(project, warehouse):
    warehouse("CREATE TABLE days (day TEXT)")
    project.write("jobs/days.sql", "INSERT INTO days VALUES (:date)")
    register(project, "days", "sql", "-o", "db://wh/days/day={date}")
    project.sched("backfill", "days", "--from", "2026-01-04", "--to", "2026-01-05")
    assert warehouse("SELECT * FROM days ORDER BY 1") == [("2026-01-04",), ("2026-01-05",)]


def test_a_load_replaces_its_own_sources_rows_and_a_bad_file_none(project, warehouse):
    for source in ("eu", "us"):
        project.write(f"{source}.csv", "id,note\n1,first\n")
        flags = ("-i", f"{source}.csv", "-o", "db://wh/pay")
        register(project, source, "file-to-table", *flags, source=source)
    project.sched("run")
    project.write("eu.csv", "note,id\n1.10,2\n")
    project.sched("run")
    project.write("eu.csv", "id,note\n3,fine\n4\n")
    project.sched("run", code=1)
    assert warehouse("SELECT * FROM pay ORDER BY id") == [(1, "first", "us"), (2, "1.10", "eu")]


@only_sqlite
def test_each_dropped_file_is_a_partition_that_is_loaded_once(project, warehouse):
    project.write("drop/a.csv", "id\n1\n")
    project.write("drop/it's.csv", "id\n2\n")
    register(project, "load", "file-to-table", "-i", "drop/{file}.csv", "--each", "-o", "db://wh/t")
    project.sched("run")
    project.write("drop/it's.csv", "id\n2\n3\n")
    project.sched("run")
    loaded = warehouse("SELECT * FROM t ORDER BY id")
    assert loaded == [(1, "file=a"), (2, "file=it's"), (3, "file=it's")]


@only_sqlite
def test_a_file_that_is_named_like_its_partition_replaces_only_its_own_rows(project, warehouse):
    project.write("drop/eu/a.csv", "id\n1\n")
    project.write("drop/eu/eu.csv", "id\n2\n")
    flags = ("-i", "drop/{region}/{file}.csv", "--each", "-o", "db://wh/t/region={region}")
    register(project, "load", "file-to-table", *flags)
    project.sched("run", "-j", "1")
    assert warehouse("SELECT id, region FROM t ORDER BY id") == [(1, "eu"), (2, "eu")]


def test_a_duckdb_file_may_have_a_name_that_a_url_escapes(project):
    project.write("pay.csv", "id\n1\n")
    project.sched("init")
    project.sched("connection", "add", "wh", "duckdb:///100%25.duckdb")
    register(project, "load", "file-to-table", "-i", "pay.csv", "-o", "db://wh/pay")
    project.sched("run")
    assert duck("FROM pay", database=project.root / "100%.duckdb") == [(1,)]


@only_sqlite
def test_a_partition_is_loaded_and_exported_alone(project, warehouse):
    table = "db://wh/pay/ymd={date:%Y%m%d}"
    project.write("raw/2026-01-04.csv", "id\n4\n")
    project.write("raw/2026-01-05.csv", "id\n5\n")
    register(project, "load", "file-to-table", "-i", "raw/{date}.csv", "-o", table)
    register(project, "export", "table-to-parquet", "-i", table, "-o", "lake/{date}.parquet")
    project.sched("run")
    project.write("raw/2026-01-05.csv", "id\n6\n")
    project.sched("run")
    assert warehouse("SELECT * FROM pay ORDER BY id") == [(4, "20260104"), (6, "20260105")]
    assert rows_in(project, "lake/2026-01-05.parquet") == [(6, "20260105")]
    project.write("raw/2026-01-05.csv", "id,ymd\n7,20260104\n")
    assert 'ymd is not "20260105"' in failure_of(project, "load")


def test_a_table_of_several_batches_is_exported_whole(project, warehouse):
    warehouse("CREATE TABLE pay (id INTEGER, note TEXT, amount DOUBLE PRECISION)")
    warehouse(
        "INSERT INTO pay WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n "
        "WHERE i < 119) SELECT a.i * 120 + b.i, CASE WHEN b.i > 0 THEN '' END, 0.1 FROM n a, n b"
    )
    register(project, "export", "table-to-parquet", "-i", "db://wh/pay", "-o", "pay.parquet")
    project.sched("notify", "db://wh/pay")
    project.sched("run", "export")
    rows = rows_in(project, "pay.parquet")
    assert (rows[:2], len(rows)) == ([(0, None, 0.1), (1, "", 0.1)], 14400)
    assert figures_of(project, "export")["rows_written"] == 14400


@only_postgresql
def test_types_survive_an_export_and_a_load(project, warehouse):
    warehouse(
        "CREATE TABLE kinds AS SELECT 12345678901234567890.01::numeric AS n, true AS b, "
        "date '2026-01-04' AS d, timestamptz '2026-01-04 09:00+09' AS t, '\\x00ff'::bytea AS x, "
        "NULL::int AS blank"
    )
    register(project, "export", "table-to-parquet", "-i", "db://wh/kinds", "-o", "kinds.parquet")
    register(project, "load", "file-to-table", "-i", "kinds.parquet", "-o", "db://wh/public.again")
    project.sched("notify", "db://wh/kinds")
    project.sched("run", "load")
    exact, moment = Decimal("12345678901234567890.01"), datetime(2026, 1, 4, tzinfo=UTC)
    expected = [(exact, True, date(2026, 1, 4), moment, b"\x00\xff", None)]
    assert warehouse("SELECT * FROM again") == expected
    path = str(project.root / "kinds.parquet")
    assert duck("SELECT typeof(blank) FROM read_parquet(?)", path) == [("BIGINT",)]


def test_each_input_is_loaded_by_its_own_settings(project, warehouse):
    warehouse("CREATE TABLE pay (code TEXT, amount DECIMAL(30, 2))")
    project.write("de.csv", "code;amount\n01/02/2027;1.234\n")
    project.write("us.csv", 'amount,code\n"1,234,567.25",1.10\n')
    register(project, "load", "file-to-table", "-i", "de.csv", "-i", "us.csv", "-o", "db://wh/pay")
    assert "sched dataset set de.csv --decimal comma" in failure_of(project, "load")
    project.sched("dataset", "set", "de.csv", "--decimal", "comma")
    project.sched("rerun", "load")
    loaded = warehouse("SELECT * FROM pay ORDER BY amount")
    assert loaded == [("01/02/2027", 1234), ("1.10", Decimal("1234567.25"))]
