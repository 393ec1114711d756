"""Workbooks as readers of tables, files and custom SQL."""

import base64
import io
import zipfile

import pytest

from scheduler.lineage.tableau import documents
from scheduler.operations.lineage.findings import Added
from scheduler.operations.lineage.plans_and_workbooks import import_workbooks
from tests.lineage.importing import Imports, inputs
from tests.served import Served
from tests.servers import NOWHERE

POSTGRES = "class='postgres' server='pg.example' port='5432' dbname='shop'"
NEW = "_.fcp.ObjectModelEncapsulateLegacy"


def table(name, qualified=None):
    written = qualified or f"[dw].[{name}]"
    return f"<relation connection='c' name='{name}' table='{written}' type='table'/>"


def sql(text):
    return f"<relation connection='c' name='Query' type='text'><![CDATA[{text}]]></relation>"


def records(*columns):
    each = (
        f"<metadata-record class='column'><remote-name>{remote}</remote-name><local-name>[{local}]"
        f"</local-name><parent-name>[{parent}]</parent-name></metadata-record>"
        for local, parent, remote in columns
    )
    return f"<metadata-records>{''.join(each)}</metadata-records>"


def plain(connection, inside, beside="", shown=()):
    columns = "".join(f"<column name='[{name}]'/>" for name in shown)
    return f"""<?xml version='1.0' encoding='utf-8' ?>
<workbook><datasources>
  <datasource name='Parameters' hasconnection='false'><column name='[Day]'/></datasource>
  <datasource name='s'><connection {connection}>{inside}</connection>{beside}</datasource>
</datasources><worksheets><worksheet name='Sheet'><table><view>
  <datasource-dependencies datasource='s'>{columns}</datasource-dependencies>
</view></table></worksheet></worksheets></workbook>"""


def federated(inside, connection=POSTGRES, **more):
    named = f"<named-connection name='c'><connection {connection}/></named-connection>"
    return plain(
        "class='federated'", f"<named-connections>{named}</named-connections>{inside}", **more
    )


def packaged(members, method=zipfile.ZIP_DEFLATED):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", method) as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    return content.getvalue()


@pytest.fixture
def imports(tmp_path):
    return Imports(tmp_path)


def imported(imports, content, connection="dw", **how):
    return import_workbooks(imports.workspace, inputs({"sales.twb": content}), connection, **how)


def reads(imports, content, connection="dw"):
    report = imported(imports, content, connection)
    assert report.problems == []
    return [name.removeprefix("db://dw/") for name in report.jobs[0].inputs]


def test_impact_names_the_workbook_below_old_queries_and_its_owner(project):
    Imports(project.root).queries("INSERT INTO dw.b (y) SELECT x FROM dw.a", "etl.sql")
    book = federated(table("b") + records(("Y", "b", "y")), shown=["Y"])
    (project.root / "books").mkdir()
    (project.root / "books/Sales.twbx").write_bytes(packaged({"Sales.twb": book, "Data/x": ""}))
    project.sched("import", "tableau", "books", "--connection", "dw", "--owner", "ana")
    impact = project.json("impact", "db://dw/dw.a", "--column", "x")
    assert (impact["jobs"], impact["owners"]) == (["Sales"], ["ana"])
    assert [path.name for path in (project.root / "books").iterdir()] == ["Sales.twbx"]


def test_joins_unions_and_the_object_model_are_read_and_an_extract_is_not(imports):
    union = f"<relation name='All' type='union'>{table('b')}{table('c')}</relation>"
    joined = (
        f"<relation type='join' join='left'><clause type='join'/>{table('a')}{union}</relation>"
    )
    copy = "<relation name='Extract' table='[Extract].[Extract]' type='table'/>"
    objects = (
        f"<{NEW}.true...object-graph><objects><object><properties context=''>{table('d')}"
        f"</properties><properties context='extract'>{copy}</properties></object></objects>"
        f"</{NEW}.true...object-graph>"
    )
    extract = f"<extract><connection class='hyper' dbname='x.hyper'>{copy}</connection></extract>"
    model = f"<{NEW}.true...relation type='collection'>{joined}</{NEW}.true...relation>"
    book = federated(model + records(("N", "All", "n")), beside=extract + objects, shown=["N"])
    assert reads(imports, book) == ["dw.a", "dw.b", "dw.c", "dw.d"]
    assert imports.columns() == {"dw.b:n > sales:N", "dw.c:n > sales:N"}


def test_an_older_workbook_has_its_relation_in_a_plain_connection(imports):
    relation = "<relation name='t' table='[Odd]]name]' type='table'/>"
    columns = "<cols><map key='[Id]' value='[t].[id]'/></cols>"
    book = plain("class='mysql' server='my' dbname='shop'", relation + columns, shown=["Id"])
    assert reads(imports, book) == ["shop.odd]name"]
    assert imports.columns() == {"shop.odd]name:id > sales:Id"}


def test_custom_sql_is_read_with_its_parameters_and_doubled_signs(imports):
    query = sql(
        "SELECT a.x + b.y AS total FROM dw.a JOIN dw.b ON a.k <<>> b.k\n"
        "WHERE a.day >>= <[Parameters].[Day > 1]> AND b.n <<<Parameters.Most> -- done"
    )
    book = federated(query + records(("Total", "Query", "total")), shown=["Total"])
    assert reads(imports, book) == ["dw.a", "dw.b"]
    assert imports.columns() == {"dw.a:x > sales:Total", "dw.b:y > sales:Total"}


def test_the_temporary_tables_of_initial_sql_are_seen_through(imports):
    initial = "CREATE TEMP TABLE mine AS SELECT x FROM dw.a WHERE who = [TableauServerUser]"
    inside = table("mine", "[pg_temp].[mine]") + records(("X", "mine", "x"))
    book = federated(inside, f"{POSTGRES} one-time-sql='{initial}'", shown=["X"])
    assert reads(imports, book) == ["dw.a"]
    assert imports.columns() == {"dw.a:x > sales:X"}


def test_only_the_columns_that_sheets_and_filters_use_are_linked(imports):
    formula = "[Net] / [Calc2] + LEN(&quot;[Idle]&quot;) + [Parameters].[Idle] // [Idle]"
    beside = (
        f"<column name='[Calc1]' caption='Margin'><calculation formula='{formula}'/></column>"
        "<column name='[Calc2]'><calculation formula='SUM([Gross]) + [Calc1]'/></column>"
        "<filter column='[none:Region:nk]'/>"
    )
    columns = records(*((name, "a", name.lower()) for name in ("Net", "Gross", "Idle", "Region")))
    imported(imports, federated(table("a") + columns, beside=beside, shown=["Calc1"]))
    assert imports.columns() == {
        *("dw.a:net > sales:Margin", "dw.a:gross > sales:Margin"),
        "dw.a:region > sales:Region",
    }


@pytest.mark.parametrize(
    ("connection", "name"),
    [
        ("class='textscan' directory='data' filename='a.csv'", "data/a.csv"),
        (
            "class='excel-direct' filename='C:\\Users\\Ana\\a.xlsx'",
            "remote-file://c/Users/Ana/a.xlsx",
        ),
        ("class='sqlproxy' server='bi.example' dbname='Orders'", "tableau://bi.example/Orders"),
        (POSTGRES, "postgres://pg.example:5432/shop.dw.a"),
        (
            "class='sqlserver' server='MS.example,1433' dbname='DW'",
            "mssql://ms.example:1433/dw.dw.a",
        ),
        (
            "class='snowflake' server='acme.snowflakecomputing.com' dbname='P'",
            "snowflake://acme/p.dw.a",
        ),
        ("class='bigquery' CATALOG='acme-1'", "bigquery://acme-1/dw.a"),
    ],
)
def test_what_is_on_no_connection_has_a_path_or_a_uri(imports, connection, name):
    assert reads(imports, federated(table("a"), connection), None) == [name]


def test_a_wildcard_union_reads_its_pattern(imports):
    matching = "<expression op='='><expression op='d_*.csv'/></expression>"
    pattern = f"<database-filter>{matching}</database-filter>"
    union = f"<relation connection='c' name='U' type='batch-union'>{pattern}</relation>"
    files = "class='textscan' directory='data' filename='d_1.csv'"
    assert reads(imports, federated(union, files)) == ["data/d_*.csv"]


@pytest.mark.parametrize(
    ("settings", "name"),
    [
        ({"url": "postgresql+psycopg://me:${PASSWORD}@PG.example/shop"}, "db://pg/dw.a"),
        ({"url": "postgresql://pg.example/other"}, "db://pg/shop.dw.a"),
        ({"aliases": ["postgres://pg.example:5432"]}, "db://pg/dw.a"),
        ({"url": "postgresql://pg.example:5433/shop"}, "dw.a"),
        ({"url": "mysql://pg.example/shop"}, "dw.a"),
    ],
)
def test_a_server_is_matched_by_alias_or_url_before_the_given_connection(imports, settings, name):
    imports.connect("pg", **settings)
    assert reads(imports, federated(table("a"))) == [name]


def test_the_alias_that_the_note_names_unifies_a_server_later(project):
    imports = Imports(project.root)
    (note,) = imported(imports, federated(table("a")), None).notes
    assert "NAME --alias postgres://pg.example:5432`" in note
    imports.connect(
        "dw", url=f"postgresql://{NOWHERE}/shop", aliases=["postgres://pg.example:5432"]
    )
    imports.queries("INSERT INTO dw.a SELECT x FROM dw.raw", "etl.sql")
    assert project.json("impact", "db://dw/dw.raw")["jobs"] == ["sales"]


def test_a_table_is_spelled_with_its_database_or_without_as_the_workspace_knows_it(imports):
    imports.queries("INSERT INTO shop.dw.a SELECT x FROM dw.b", "etl.sql")
    assert reads(imports, federated(table("a") + table("b"))) == ["dw.b", "shop.dw.a"]


def test_the_next_import_replaces_a_workbook_unless_part_of_it_is_not_understood(imports):
    imported(imports, federated(table("a")), owner="ana")
    again = imported(imports, federated(table("a")), owner="bob")
    assert (again.added, "keeps its owner, ana" in again.notes[0]) == (Added(0, 0), True)
    imported(imports, federated(table("b")))
    assert imports.edges() == {"dw.b > sales"}
    procedure = "<relation connection='c' name='P' stored-proc='[dw].[p]' type='stored-proc'/>"
    report = imported(imports, federated(table("c") + sql("SELECT FROM )") + procedure))
    assert [(p.line, p.error[:12]) for p in report.problems] == [
        (4, 'custom SQL "'),
        (4, '"P" is a sto'),
    ]
    assert imports.edges() == {"dw.b > sales", "dw.c > sales"}


def test_workbooks_of_one_name_in_two_folders_are_two_jobs(imports):
    books = inputs({f"{team}/sales.twb": federated(table(team)) for team in ("a", "b")})
    import_workbooks(imports.workspace, books, "dw")
    assert imports.edges() == {"dw.a > a/sales.twb", "dw.b > b/sales.twb"}


_ENTITIES = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (f'<!DOCTYPE workbook [<!ENTITY e0 "x">{_ENTITIES}]><workbook>&e9;</workbook>', "DOCTYPE"),
        ("<workbook>" + "<a>" * 100_000, "nests over 200 deep"),
        ("<workbook>" + "<a/>" * 2000, "over 1,000 elements"),
        (" " * (2**22 + 1), "over the limit"),
        (packaged({"a.twb": " " * 2**23}), "over the limit"),
        (packaged({"a.twb": " " * 2**21}), "200 times its size"),
        (packaged({"a.twb": "<workbook/>"}, zipfile.ZIP_BZIP2), "not packed as Tableau"),
        (packaged({"a.twbx": packaged({"a.twb": "<workbook/>"})}), "no .twb"),
        (packaged({"a.twb": "<workbook/>"})[:40], "cannot be read"),
        ("<datasource/>", "not a workbook"),
        ("", "not XML"),
    ],
    ids=lambda value: value if isinstance(value, str) and 0 < len(value) < 25 else "",
)
def test_bombs_and_broken_files_are_refused_and_the_rest_taken(
    imports, monkeypatch, content, cause
):
    monkeypatch.setattr(documents, "MAX_XML_BYTES", 2**22)
    monkeypatch.setattr(documents, "MAX_ELEMENTS", 1000)
    books = inputs({"bad.twbx": content, "good.twb": federated(table("a"))})
    (problem,) = import_workbooks(imports.workspace, books, "dw").problems
    assert (problem.file, cause in problem.error) == ("bad.twbx", True)
    assert imports.edges() == {"dw.a > good"}


def test_the_api_imports_queries_plans_and_workbooks(project):
    imports, served = Imports(project.root), Served(project)
    book = base64.b64encode(packaged({"a.twb": federated(table("b"))})).decode()
    for kind, files in {
        "queries": {"log.csv": "query\nINSERT INTO dw.b SELECT x FROM dw.a"},
        "spark-plan": {"count.txt": "== Physical Plan ==\nFileScan parquet dw.b[x#1]"},
        "tableau": {"sales.twbx": {"base64": book}},
    }.items():
        reply = served.send("POST", f"import/{kind}", {"files": files, "connection": "dw"})
        assert (reply.status, reply.json["problems"]) == (200, [])
    assert imports.edges() == {"dw.a > dw.b", "dw.b > count", "dw.b > sales"}
