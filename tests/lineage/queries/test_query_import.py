"""The lineage, owners and times that logged queries give."""

import gzip
import re
import subprocess
from datetime import UTC, datetime

import pytest

from scheduler.lineage.queries import rows
from scheduler.lineage.queries.shapes import shape_of
from scheduler.operations.lineage import tracing
from scheduler.operations.lineage.findings import Added, forget, origins
from tests.lineage.importing import Imports, csv_of
from tests.project import SCHED

_NUMBER = re.compile(r"(?<![A-Z])N")
DAY = 1_600_000_000
IN_SESSIONS = ("query", "user", "time", "session_id")


@pytest.fixture
def imports(tmp_path):
    return Imports(tmp_path)


def logged(*texts, session="s"):
    """Newest first, as histories come."""
    every = [(text, "ann", DAY + n, session) for n, text in enumerate(texts)]
    return csv_of(*reversed(every), header=IN_SESSIONS)


def test_impact_names_the_analyst_two_hops_down_where_only_old_queries_remain(project):
    project.sched("init")
    project.sched("connection", "add", "dw", "--dialect", "hive")
    history = csv_of(
        ("INSERT OVERWRITE TABLE t1 SELECT id, amount FROM payments", "olga", "2019-05-01 01:00"),
        ("INSERT OVERWRITE TABLE t2 SELECT id, amount FROM t1", "tom", "2019-05-01 02:00"),
        ("CREATE TABLE report AS SELECT sum(amount) AS total FROM t2", "ana", "2019-05-01 09:00"),
        ("SELECT total FROM report", "ceo", "2019-05-01 09:00:30"),
        ("INSERT INTO ) nonsense", "ana", "2019-05-01 09:01"),
    )
    done = subprocess.run(
        [SCHED, "import", "queries", "-", "--connection", "dw"],
        input=gzip.compress(history.encode()),
        cwd=project.root,
        env=project.env,
        capture_output=True,
    )
    assert done.returncode == 1
    assert done.stdout.startswith(b"Read 5 queries: 4 tables, 3 edges (3 new)")
    assert done.stderr.startswith(b"<stdin>:6: ")
    impact = project.json("impact", "db://dw/t1")
    assert sorted(impact["datasets"]) == ["db://dw/report", "db://dw/t2"]
    assert sorted(impact["owners"]) == ["ana", "tom"]
    assert [(each["user"], each["datasets"]) for each in impact["queried_by"]] == [
        ("ceo", ["db://dw/report"])
    ]
    assert "ceo" in project.sched("impact", "t1", "--column", "amount").stdout


@pytest.mark.both_stores
def test_a_user_who_only_selects_is_named_by_impact_until_the_log_is_forgotten(imports):
    def users(table, at=None):
        found = tracing.impact(imports.workspace, table, at and datetime.fromtimestamp(at, UTC))
        return [(u.user, len(u.datasets), u.last_at.timestamp() - DAY) for u in found.queried_by]

    history = csv_of(
        ("INSERT INTO b SELECT x FROM a", "etl", DAY, "1"),
        ("SELECT x FROM a JOIN b USING (x)", "ann", DAY + 1, "2"),
        ("SELECT x FROM b WHERE x = 1", "ann", DAY + 2, "2"),
        ("CREATE TEMP TABLE t AS SELECT x FROM b", "bob", DAY + 3, "3"),
        ("SELECT * FROM t, alone, information_schema.tables", "bob", DAY + 4, "3"),
        ("SELECT x FROM b", "", DAY + 5, "4"),
        header=IN_SESSIONS,
    )
    assert imports.queries(history, dialect="postgres").tables == 3
    assert imports.edges() == {"a > b"}
    assert users("a") == [("bob", 1, 4), ("ann", 2, 2)]
    assert users("a", DAY + 2) == [("ann", 2, 2)]
    assert users("alone") == [("bob", 1, 4)]

    events = imports.workspace.store.counters().last_event
    imports.queries(history, dialect="postgres")
    assert imports.workspace.store.counters().last_event == events

    forget(imports.workspace, "query log", "dw")
    assert tracing.lineage(imports.workspace, tracing.Question())[0].nodes == []
    imports.queries(logged("SELECT x FROM a"), dialect="postgres")
    assert [each.origin for each in origins(imports.workspace)] == ["dw"]
    assert users("a") == [("ann", 1, 0)]


def test_a_folder_is_searched_for_sql_and_histories(project):
    imports = Imports(project.root)
    project.write("etl/daily/b.sql", "INSERT INTO b SELECT x FROM a;")
    project.write("etl/log.jsonl", '{"query": "INSERT INTO c SELECT x FROM b"}')
    project.write("etl/README.md", "Not SQL.")
    project.write("etl/.git/old.sql", "INSERT INTO z SELECT x FROM a;")
    assert project.json("import", "queries", "etl", "--connection", "dw")["problems"] == []
    assert imports.edges() == {"a > b", "b > c"}


def test_the_earliest_query_gives_the_owner_and_the_time_whatever_the_order_of_rows(imports):
    copy = "INSERT INTO b (y) SELECT x FROM a"
    imports.queries(csv_of((copy, "late", DAY + 9), (copy, "", DAY), (copy, "early", DAY + 1)))
    assert imports.owners() == {"b": "early"}
    assert imports.since() == {"a > b": DAY}
    assert imports.columns() == {"a:x > b:y"}
    imports.queries(csv_of((copy, "another", DAY - 5)))
    assert (imports.owners(), imports.since()) == ({"b": "early"}, {"a > b": DAY - 5})


def test_importing_twice_adds_nothing_also_where_columns_are_learned_late(imports):
    files = {
        "1.sql": "CREATE TABLE c AS SELECT * FROM b",
        "2.sql": "CREATE TABLE b AS SELECT * FROM a",
        "3.sql": "CREATE TABLE a AS SELECT x FROM raw",
    }
    imports.queries(files)
    assert imports.columns() == {"raw:x > a:x", "a:x > b:x", "b:x > c:x"}
    assert imports.queries(files).added == Added(0, 0)


def test_a_table_that_is_widened_is_not_expanded_to_its_old_columns(imports):
    made, widened = "CREATE TABLE a AS SELECT x FROM raw", "ALTER TABLE a ADD COLUMN y int"
    imports.queries(logged(made, widened, "CREATE TABLE b AS SELECT * FROM a"))
    assert "a:* > b:*" in imports.columns()


@pytest.mark.parametrize(
    ("dialect", "database", "schema", "edge"),
    [
        ("snowflake", "PROD", "DW", "prod.raw.a > prod.dw.b"),
        ("hive", "dw", "", "raw.a > dw.b"),
        ("postgres", "shop", "", "raw.a > b"),
        ("tsql", "shop", "", "shop.raw.a > shop.dbo.b"),
    ],
)
def test_a_rows_database_and_schema_qualify_its_names(imports, dialect, database, schema, edge):
    row = ("INSERT INTO b SELECT x FROM raw.a", database, schema)
    imports.queries(csv_of(row, header=("query", "database_name", "schema_name")), dialect=dialect)
    assert imports.edges() == {edge}


def test_use_holds_for_the_rest_of_its_session(imports):
    imports.queries(logged("USE dw", "INSERT INTO b SELECT x FROM a"), dialect="hive")
    assert imports.edges() == {"dw.a > dw.b"}


@pytest.mark.parametrize(
    ("dialect", "stage", "staging", "after"),
    [
        ("postgres", "t", ["CREATE TEMP TABLE t AS SELECT x AS y FROM a"], []),
        ("postgres", "t", ["SELECT x AS y INTO TEMP t FROM a"], []),
        ("postgres", "t", ["CREATE TEMP TABLE t (y int); INSERT INTO t SELECT x FROM a"], []),
        ("postgres", "t", ["CREATE TABLE pg_temp.t AS SELECT x AS y FROM a"], []),
        ("spark", "t", ["/* v */ CREATE OR REPLACE TEMPORARY VIEW t AS SELECT x y FROM a"], []),
        ("tsql", "#t", ["SELECT x AS y INTO #t FROM a"], ["DROP TABLE #t"]),
        ("hive", "t", ["DROP TABLE t", "CREATE TABLE t AS SELECT x y FROM a"], ["DROP TABLE t"]),
    ],
)
def test_staging_within_a_session_is_seen_through(imports, dialect, stage, staging, after):
    history = logged(*staging, f"CREATE TABLE b AS SELECT * FROM {stage}", *after)
    assert imports.queries(history, dialect=dialect).problems == []
    assert (imports.edges(), imports.columns()) == ({"a > b"}, {"a:x > b:y"})
    assert imports.owners() == {"b": "ann"}


def test_a_batch_without_semicolons_stages_within_itself(imports):
    batch = "SELECT x INTO #t FROM a\nINSERT INTO b (y) SELECT x FROM #t"
    report = imports.queries(logged(batch, "INSERT INTO c SELECT x FROM #u"), dialect="tsql")
    assert (imports.edges(), imports.columns()) == ({"a > b"}, {"a:x > b:y"})
    assert [problem.error[:24] for problem in report.problems] == ['"#u" was not created in ']


def test_a_name_with_a_placeholder_is_taken_with_a_note(imports):
    report = imports.queries("INSERT INTO b_${day} SELECT x FROM a", "b.sql", dialect="hive")
    assert (report.edges, "b_${day}" in report.notes[0]) == (1, True)


def test_a_table_called_temp_is_a_table(imports):
    imports.queries(logged("WITH q AS (SELECT x FROM a) INSERT INTO temp SELECT x FROM q"))
    assert imports.edges() == {"a > temp"}


def test_a_table_built_aside_and_renamed_into_place_is_seen_through(imports):
    swap = ("ALTER TABLE b RENAME TO old", "ALTER TABLE new RENAME TO b", "DROP TABLE old")
    imports.queries(logged("CREATE TABLE new AS SELECT x FROM a", *swap), dialect="postgres")
    assert imports.edges() == {"a > b"}


def test_sessions_that_overlap_keep_their_temporary_tables_apart(imports):
    history = csv_of(
        ("CREATE TEMP TABLE t AS SELECT x FROM a", "etl", DAY, 1),
        ("CREATE TEMP TABLE t AS SELECT x FROM c", "etl", DAY + 1, 2),
        ("INSERT INTO b SELECT x FROM t", "etl", DAY + 2, 1),
        ("INSERT INTO d SELECT x FROM t", "etl", DAY + 3, 2),
        ("INSERT INTO e SELECT x FROM t", "etl", DAY + 4, 3),
        header=IN_SESSIONS,
    )
    imports.queries(history, dialect="postgres")
    assert imports.edges() == {"a > b", "c > d", "t > e"}


def test_a_table_that_is_dropped_only_to_be_made_again_stays(imports):
    daily = ("DROP TABLE IF EXISTS b", "CREATE TABLE b AS SELECT x FROM a")
    imports.queries(logged(*daily, *daily, "INSERT INTO c SELECT x FROM b"))
    assert imports.edges() == {"a > b", "b > c"}


def test_without_sessions_a_temporary_table_is_its_users_and_a_note_says_so(imports):
    texts = ("CREATE TEMP TABLE t AS SELECT x FROM a", "INSERT INTO b SELECT x FROM t")
    report = imports.queries(logged(*texts, session=""))
    assert imports.edges() == {"a > b"}
    assert "--session-column" in report.notes[0]


def test_a_long_sql_file_is_one_session_and_its_problems_have_their_lines(imports, monkeypatch):
    monkeypatch.setattr(rows, "_LONGEST_SCRIPT", 10)
    text = (
        "CREATE TEMP TABLE t AS SELECT x FROM a;\n\nINSERT INTO );\nINSERT INTO b SELECT x FROM t"
    )
    assert [problem.line for problem in imports.queries(text, "log.sql").problems] == [3]
    assert imports.edges() == {"a > b"}


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("/* run 1 */ SELECT x WHERE d = '2021-01-01'", "SELECT x WHERE d = 'it''s' -- run 'two"),
        ("SELECT x WHERE n IN (1, 2) LIMIT 5", "SELECT x WHERE n IN (3.5) LIMIT 500"),
        ("SELECT x WHERE n in ('a')", "SELECT x WHERE n in ('b',\n'c')"),
        ("INSERT INTO a VALUES (1, 'a')", "INSERT INTO a VALUES (2, 'b'), (3, 'c')"),
    ],
)
def test_queries_that_differ_only_in_values_have_one_shape(one, other):
    assert shape_of(one, None) == shape_of(other, None)


@pytest.mark.parametrize(
    "text",
    [
        *("SELECT x FROM t_N", "SELECT x FROM Nt", "SELECT x FROM db.N", 'SELECT x FROM "N"'),
        *("SELECT x FROM `a N`", "SELECT x FROM [a N]", 'SELECT "--", x FROM tN', "SELECT $N"),
        *("SELECT x FROM 'N.csv'", "SELECT x FROM f('s3://b/N')", "COPY t FROM ('N')"),
        *("SELECT x FROM IDENTIFIER('tN')", "EXECUTE IMMEDIATE 'a' || 'N'", "SET v = 'N'"),
        *("SELECT a AS 'N'", "SELECT 'N' = a", "SELECT a, b GROUP BY a, N", "SELECT m['N']"),
        *("SELECT 'a\\', x FROM tN --'", "SELECT $$'$$ FROM tN --'", "SELECT 1 # = '\nFROM tN --'"),
        *("/* /* */ = ' */ SELECT x FROM tN --'", "SELECT f(1, 'select x from tN')"),
        *("SELECT * FROM t PIVOT (sum(x) FOR y IN ('N'))", "SELECT x FROM {{ ref('tN') }}"),
        "SELECT '''a = 'b''', x FROM tN --'",
    ],
)
def test_what_may_bear_on_lineage_stays_in_a_shape(text):
    assert shape_of(_NUMBER.sub("1", text), None) != shape_of(_NUMBER.sub("2", text), None)


def test_a_value_that_turns_out_to_be_a_name_is_read_each_time(imports):
    texts = [f"INSERT INTO b SELECT x FROM read_csv('{day}.csv')" for day in (1, 2)]
    imports.queries(logged(*texts), dialect="duckdb")
    assert imports.edges() == {"1.csv > b", "2.csv > b"}


def test_an_address_is_taken_without_its_password_or_signature(imports):
    addresses = ["https://h/a.csv?sv=1&sig=s3cret", "s3://key:s3cret@b/a.csv", "https://h/a?page=2"]
    history = logged(*(f"INSERT INTO t SELECT x FROM read_csv('{each}')" for each in addresses))
    assert imports.queries(history, dialect="duckdb").problems == []
    assert imports.edges() == {"https://h/a.csv > t", "s3://b/a.csv > t", "https://h/a?page=2 > t"}
