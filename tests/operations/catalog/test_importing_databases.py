"""`import database`, on real databases of each kind."""

import sqlite3
from contextlib import closing
from datetime import UTC, datetime
from itertools import count

import duckdb
import pytest
from sqlalchemy.dialects import registry as dialects
from sqlalchemy.dialects.sqlite.pysqlite import SQLiteDialect_pysqlite

from scheduler.catalog.data.opening import open_data
from scheduler.catalog.data.source import source_of
from scheduler.catalog.databases import postgres, survey
from scheduler.catalog.databases.patterns import Patterns
from scheduler.catalog.databases.shapes import TableName
from scheduler.core.errors import RefusedError
from scheduler.lineage.formats import tree
from scheduler.operations.catalog.databases.importing import Scope, import_database
from scheduler.operations.catalog.schemas import registry
from scheduler.operations.definitions import defining
from scheduler.operations.definitions.drafts import Draft
from scheduler.operations.lineage import findings, tracing
from scheduler.operations.naming import Filter
from scheduler.operations.reports import dataset_details, dataset_listings, listings
from scheduler.operations.workspace import Workspace
from tests.servers import PASSWORD, connected, execute

KINDS = ("sqlite", "duckdb", "postgres", "mariadb")
SHOP = (
    "CREATE TABLE orders (id integer, amount decimal(10, 2), buyer varchar(20))",
    "CREATE TABLE refunds (id integer)",
    "CREATE VIEW totals AS SELECT buyer, sum(amount) AS total FROM orders GROUP BY buyer",
)

_numbers = count()


class Database:
    """The connection "dw" of a new workspace."""

    def __init__(self, kind, request, root):
        self.kind, self.name = kind, f"imported_{next(_numbers)}"
        self.workspace = Workspace(root, root)
        self.workspace.create()
        self.file = root / f"shop.{kind}"
        self.schema = {"sqlite": "", "duckdb": "main.", "postgres": "public."}.get(kind)
        if kind in ("sqlite", "duckdb"):
            self.url = f"{kind}:///{self.file}"
        else:
            server = request.getfixturevalue(f"{kind}_url")
            execute(
                server, f"CREATE DATABASE {self.name}{' CHARSET utf8mb4' * (kind == 'mariadb')}"
            )
            self.url = f"{server.rpartition('/')[0]}/{self.name}"
            self.schema = self.schema or f"{self.name}."
        self.connect(self.url)

    def connect(self, url, **settings):
        self.define("connection", "dw", url=url, **settings)

    def define(self, kind, name, **values):
        written = defining.from_flags(self.workspace, kind, name, values, amends=False)
        defining.submit(self.workspace, Draft(**{f"{kind}s": [written]}))

    def do(self, *statements):
        if self.kind in ("postgres", "mariadb"):
            execute(
                self.url,
                "SET sql_mode = ANSI_QUOTES" if self.kind == "mariadb" else "",
                *statements,
            )
            return
        with closing(
            {"sqlite": sqlite3, "duckdb": duckdb}[self.kind].connect(str(self.file))
        ) as db:
            for statement in statements:
                db.execute(statement)

    def imported(self, include=(), exclude=(), *, assume_dropped=False, problems=0, **how):
        # One MariaDB connection sees the databases of all the other tests.
        include = include or [f"{self.name}*.*"] * (self.kind == "mariadb")
        scope = Scope(include, exclude, assume_dropped)
        report = import_database(self.workspace, "dw", scope, **how)
        assert report.problem_count == problems, report.problems
        return report

    def called(self, table):
        return f"db://dw/{self.schema}{table}"

    def shown(self, table):
        return dataset_details.dataset(
            self.workspace, table if "://" in table else self.called(table)
        )

    def gone(self):
        return [
            each.name
            for each in dataset_listings.datasets(self.workspace, Filter(states=("gone",)))
        ]

    def edges(self, name=None, **question):
        found, _ = tracing.lineage(self.workspace, tracing.Question(name, **question))
        return {(edge.start, edge.end) for edge in found.edges}

    def events(self, kind):
        found = listings.events(self.workspace, None, Filter(), 0)
        return [event.dataset for event in found if event.kind == kind]


@pytest.fixture
def make(request, tmp_path):
    made = []

    def database(kind, *statements):
        made.append(Database(kind, request, tmp_path))
        made[-1].do(*statements)
        return made[-1]

    yield database
    for each in made:
        each.workspace.store.close()


@pytest.mark.parametrize("kind", KINDS)
def test_a_database_is_followed_through_its_changes(make, kind):
    db = make(kind, *SHOP)
    orders, refunds, totals = map(db.called, ("orders", "refunds", "totals"))
    assert db.imported(dry_run=True).new == [orders, refunds, totals]
    assert dataset_listings.datasets(db.workspace, Filter()) == []

    report = db.imported()
    assert (report.tables, report.views, report.columns, report.notes) == (2, 1, 6, [])
    assert (db.shown("orders").form, db.shown("totals").form) == ("table", "view")
    assert db.edges() == {(orders, totals)}
    assert tracing.impact(db.workspace, orders, column="amount").columns == [f"{totals}.total"]

    commits = db.workspace.store.counters().commits
    assert db.imported().new == []
    assert db.workspace.store.counters().commits == commits

    before = datetime.now(UTC)
    db.do("DROP VIEW totals", "DROP TABLE refunds", "ALTER TABLE orders ADD note varchar(9)")
    report = db.imported()
    assert (report.changed, report.gone) == ([orders], [refunds, totals])
    assert db.gone() == db.events("dataset.gone") == [refunds, totals]
    assert [column.path for column in db.shown("refunds").columns] == ["id"]
    assert (db.edges(), db.edges(at=before)) == (set(), {(orders, totals)})
    assert f"{totals} (view, gone)" in tree(*tracing.lineage(db.workspace, tracing.Question()))
    assert db.imported().gone == []

    db.do(*SHOP[1:])
    assert db.imported().returned == db.events("dataset.returned") == [refunds, totals]
    assert (db.gone(), db.edges()) == ([], {(orders, totals)})


@pytest.mark.parametrize("kind", KINDS)
def test_awkward_names_are_those_that_jobs_declare(make, kind):
    db = make(
        kind,
        'CREATE TABLE "Orders" ("Buyer Id" integer)',
        'CREATE TABLE "주문 내역" ("고객" integer)',
        'CREATE TABLE "v1.2 50%" (n integer)',
        'CREATE VIEW "All" AS SELECT * FROM "Orders", "주문 내역", "v1.2 50%"',
    )
    db.define("job", "load", command="true", outputs=["db://dw/orders", "db://dw/주문 내역"])
    db.imported()
    db.define("job", "report", command="true", inputs=["db://dw/all"])

    sources = ["db://dw/orders", "db://dw/주문 내역", db.called("v1.2 50%")]
    assert db.shown("db://dw/all").made_from == tuple(sorted(sources))
    assert len(dataset_listings.datasets(db.workspace, Filter())) == 4
    assert tracing.impact(db.workspace, sources[1], column="고객").columns == ["db://dw/all.고객"]
    assert db.imported().new == []
    db.do('DROP VIEW "All"')
    assert db.imported().gone == db.gone() == db.events("dataset.gone") == ["db://dw/all"]


@pytest.mark.parametrize("kind", KINDS[1:])
def test_comments_follow_the_database_unless_a_person_wrote_better(make, kind):
    def comment(table, column):
        if kind == "mariadb":
            return [f"ALTER TABLE orders COMMENT '{table}', MODIFY id integer COMMENT '{column}'"]
        return f"COMMENT ON TABLE orders IS '{table}'", f"COMMENT ON COLUMN orders.id IS '{column}'"

    def described():
        return (shown := db.shown("orders")).description, shown.columns[0].description

    db = make(kind, SHOP[0], *comment("주문", "The key"))
    db.imported()
    assert described() == ("주문", "The key")
    db.do(*comment("Sales", "Counted up"))
    db.imported()
    assert described() == ("Sales", "Counted up")
    db.define("dataset", db.called("orders"), description="Mine", columns={"id": "Also mine"})
    db.do(*comment("Theirs", "Also theirs"))
    db.imported()
    assert described() == ("Mine", "Also mine")


@pytest.mark.parametrize(
    ("kind", "statements"),
    [
        ("duckdb", ["CREATE TABLE t (id int, buyer STRUCT(name text, homes STRUCT(zip int)[]))"]),
        (
            "postgres",
            [
                "CREATE TYPE home AS (zip int)",
                "CREATE TYPE person AS (name text, homes home[])",
                "CREATE TABLE t (id int, buyer person)",
            ],
        ),
    ],
)
def test_nested_columns_are_dotted_and_reading_the_table_makes_no_version(make, kind, statements):
    db = make(kind, *statements)
    db.imported()
    columns = db.shown("t").columns
    paths = ["id", "buyer", "buyer.name", "buyer.homes", "buyer.homes.zip"]
    assert [column.path for column in columns] == paths

    source = source_of(db.called("t"), db.workspace.definitions(), str(db.workspace.root))
    with open_data(source) as data, db.workspace.store.write() as tx:
        registry.record(tx, {db.called("t"): data.fields}, "data")
    assert (db.imported().changed, db.shown("t").columns) == ([], columns)
    assert registry.latest_of(db.workspace, db.called("t")).version == 1


def test_postgresql_views_lead_to_the_tables_that_they_really_read(make):
    db = make(
        "postgres",
        "CREATE SCHEMA mart; CREATE TABLE mart.orders (id int); CREATE TABLE orders (id int)",
        'CREATE TABLE "ORDERS" (id int)',
        "CREATE MATERIALIZED VIEW mart.kept AS SELECT id, relname FROM orders, pg_class",
    )
    report = db.imported()
    assert db.edges() == {("db://dw/public.orders", "db://dw/mart.kept")}
    assert db.shown("db://dw/mart.kept").form == "materialized view"
    assert report.notes == [
        '1 table left out, since "public.ORDERS" would be one dataset with "public.orders".'
    ]
    db.do("DROP SCHEMA mart CASCADE")
    assert db.imported().gone == ["db://dw/mart.kept", "db://dw/mart.orders"]


def test_a_locked_table_costs_only_the_views_over_it(make, monkeypatch):
    monkeypatch.setattr(postgres, "LOCK_WAIT_MS", 1)
    db = make("postgres", *SHOP)
    db.imported()
    db.do("DROP TABLE refunds")
    with connected(db.url) as other:
        other.exec_driver_sql("BEGIN; LOCK TABLE orders")
        report = db.imported(problems=1)
        monkeypatch.setattr(survey, "MOST_WASTED_S", 0)
        assert "gave up" in db.imported(problems=2).problems[1].error
    assert (report.problems[0].file, report.gone) == ("public.totals", [db.called("refunds")])
    assert db.edges() == {(db.called("orders"), db.called("totals"))}


def test_a_connection_that_is_lost_midway_marks_nothing_as_gone(make):
    db = make("postgres", *SHOP, "CREATE SCHEMA z; CREATE TABLE z.last (id int)")
    db.imported()
    db.do("DROP TABLE refunds; CREATE TABLE fresh (id int)")

    def cut(doing, *_):
        if doing == "reading z":
            others = f"datname = '{db.name}' AND pid <> pg_backend_pid()"
            db.do(f"SELECT pg_terminate_backend(pid, 60000) FROM pg_stat_activity WHERE {others}")

    report = db.imported(progress=cut, problems=1)
    assert (report.problems[0].file, report.new, db.gone()) == ("db://dw", [db.called("fresh")], [])


def test_a_refused_login_changes_nothing_and_shows_no_password(make):
    db = make("postgres", *SHOP)
    db.imported()
    db.connect(db.url.replace("sched:", "sched:wrong-"))
    [problem] = db.imported(problems=1).problems
    assert "authentication failed" in problem.error
    assert (PASSWORD in problem.error, db.gone()) == (False, [])
    db.connect(f"postgresql://sched:${{NOT_SET}}@{db.url.partition('@')[2]}")
    assert "${NOT_SET}, which is not set" in db.imported(problems=1).problems[0].error


def test_mariadb_tells_tables_that_were_dropped_from_those_that_are_hidden(make):
    db = make("mariadb", *SHOP, "CREATE TABLE carts (id integer)")
    user = f"{db.name}@'127.0.0.1'"
    grants = (f"GRANT SELECT ON {table} TO {user}" for table in ("orders", "refunds", "carts"))
    db.imported()
    db.do(f"CREATE USER {user} IDENTIFIED BY '{PASSWORD}'", *grants, "DROP TABLE carts")
    db.connect(db.url.replace("//sched:", f"//{db.name}:").rpartition("/")[0])

    report = db.imported(problems=1)
    assert (report.gone, report.problems[0].file) == ([db.called("carts")], f"{db.name}.totals")
    db.do(f"REVOKE ALL PRIVILEGES, GRANT OPTION FROM {user}")
    report = db.imported(problems=3)
    assert (report.gone, len(report.problem_groups), len(db.edges())) == ([], 1, 1)
    assert len(db.imported(assume_dropped=True).gone) == 3


def test_what_the_patterns_leave_out_stays_as_it_was(make):
    db = make("sqlite", *SHOP)
    db.imported()
    db.do("DROP TABLE refunds", "DROP VIEW totals")
    assert db.imported(include=["ORD*"]).gone == db.imported(exclude=["re*", "main.t*"]).gone == []
    assert len(db.edges()) == 1
    with pytest.raises(RefusedError, match=r'"main" matches no table. Did you mean "main.\*"'):
        db.imported(include=["main"])


@pytest.mark.parametrize(
    ("include", "exclude", "is_reached", "is_admitted"),
    [
        (["sales.*"], [], True, True),
        (["s*.orders[1]"], [], True, True),
        (["sales_eu.*"], [], False, False),
        (["refunds"], [], True, False),
        ([], ["s*.*"], False, False),
        ([], ["sales.o*"], True, False),
        ([], ["s*"], True, True),
    ],
)
def test_a_schema_is_opened_only_if_a_pattern_can_match_in_it(
    include, exclude, is_reached, is_admitted
):
    patterns = Patterns(include, exclude)
    assert patterns.reaches("Sales") == is_reached
    assert patterns.admits(TableName("Sales", "Orders[1]")) == is_admitted


@pytest.mark.parametrize("kind", KINDS[:2])
def test_a_file_that_is_missing_empty_or_damaged_is_left_so_and_loses_nothing(make, kind):
    db = make(kind, *SHOP)
    db.imported()
    db.file.unlink()
    assert "does not exist" in db.imported(problems=1).problems[0].error
    assert not db.file.exists()
    for content in (b"", b"not a database" * 99):
        db.file.write_bytes(content)
        assert import_database(db.workspace, "dw", Scope()).problem_count
        assert (db.gone(), db.file.read_bytes()) == ([], content)


def test_a_view_that_is_broken_keeps_its_edges_and_one_that_is_rewritten_does_not(make):
    db = make("sqlite", *SHOP)
    db.imported()
    db.do("DROP TABLE orders")
    assert db.imported(problems=1).gone == ["db://dw/orders"]
    assert [each.gone for each in db.shown("totals").upstream] == [True]
    db.do("DROP VIEW totals", "CREATE VIEW totals (total) AS SELECT id FROM refunds")
    db.imported()
    assert db.edges() == {("db://dw/refunds", "db://dw/totals")}
    assert db.edges("totals", column="total") == {("db://dw/refunds.id", "db://dw/totals.total")}


@pytest.mark.both_stores
def test_a_database_without_views_is_listed_and_can_be_forgotten(make):
    db = make("sqlite", SHOP[0])
    db.imported()
    assert [(o.source, o.origin) for o in findings.origins(db.workspace)] == [("database", "dw")]
    findings.forget(db.workspace, "database", "dw")
    assert findings.origins(db.workspace) == dataset_listings.datasets(db.workspace, Filter()) == []


class Sparse(SQLiteDialect_pysqlite):
    """Implements as little as some dialects of others do."""

    name = "sparse"
    supports_statement_cache = True

    def get_schema_names(self, *_, **__):
        raise NotImplementedError

    get_view_definition = get_schema_names


def test_another_dialect_gives_what_it_can_and_is_not_believed_if_all_vanishes(make):
    dialects.impls["sparse"] = lambda: Sparse
    db = make("sqlite", *SHOP)
    db.connect(f"sparse:///{db.file}", dialect="sqlite")
    report = db.imported()
    assert (report.columns, report.notes) == (6, ["the driver cannot tell the lineage of 1 view."])
    db.do("DROP VIEW totals")
    assert db.imported().gone == ["db://dw/main.totals"]
    db.do("DROP TABLE orders", "DROP TABLE refunds")
    assert db.imported(problems=2).gone == []
