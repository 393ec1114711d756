"""Several sources tell of one table, and only a real change makes a version."""

import pytest
from sqlalchemy import event, select

from scheduler.core.findings import End, Finding
from scheduler.lineage.sql.results import Relation
from scheduler.operations.catalog.directory import describing
from scheduler.operations.catalog.schemas import history, registry
from scheduler.operations.lineage import findings, imported, pictures
from scheduler.operations.sql.relations import Relations
from scheduler.store import tables
from tests.catalog.test_comparing_schemas import fields

ORDERS = "db://dw/public.orders"


@pytest.fixture
def workspace(office):
    office.apply("connections: {dw: {dialect: postgres, aliases: 'postgres://db:5432/shop'}}")
    return office.workspace


def tell(workspace, source, *columns, name=ORDERS):
    seen = {name: fields(*columns)}
    if source in ("data", "inferred"):
        with workspace.store.write() as tx:
            registry.record(tx, seen, source)
    else:
        owners = {End("dataset", name): None}
        findings.record(workspace, [Finding(source, "test", owners=owners, schemas=seen)])


def known(workspace, name=ORDERS):
    found = registry.latest_of(workspace, name)
    return found.version, found.fields


def told(workspace):
    kind, text = tables.events.c.kind, tables.events.c.text
    query = select(kind, text).where(kind.in_(["schema.changed", "schema.broken"]))
    with workspace.store.read() as connection:
        return [tuple(row) for row in connection.execute(query.order_by(tables.events.c.id))]


def test_sources_that_spell_a_table_differently_make_one_version(workspace):
    for _ in range(2):
        tell(workspace, "sql", "ID", "mood", "name")
        tell(workspace, "openlineage", "id long", "mood string", "name string")
        tell(workspace, "database", "id INTEGER # The key", "mood mood", "name VARCHAR(9)")
        tell(workspace, "data", "id int4", "mood VARCHAR", "name TEXT")
        tell(workspace, "query log", "id")
    assert known(workspace) == (1, fields("id INTEGER # The key", "mood mood", "name VARCHAR(9)"))
    assert told(workspace) == []


def test_a_change_that_two_sources_see_is_one_version_and_may_be_undone(workspace):
    tell(workspace, "database", "id BIGINT # The key", "mood mood")
    tell(workspace, "data", "id int4", "mood VARCHAR")
    tell(workspace, "database", "id INTEGER # The key", "mood mood")
    tell(workspace, "data", "id int4", "mood VARCHAR")
    assert known(workspace) == (2, fields("id int4 # The key", "mood mood"))
    tell(workspace, "database", "id BIGINT", "mood mood")
    tell(workspace, "data", "id int8", "mood VARCHAR")
    assert known(workspace) == (3, fields("id BIGINT", "mood mood"))
    assert told(workspace)[0] == (
        "schema.broken",
        "schema version 2 is a breaking change: id changed from BIGINT to int4",
    )
    assert [kind for kind, _ in told(workspace)] == ["schema.broken", "schema.changed"]


def test_the_data_corrects_what_sql_suggested_without_breaking_anything(workspace):
    tell(workspace, "sql", "id", "guess")
    tell(workspace, "data", "id INT")
    assert [kind for kind, _ in told(workspace)] == ["schema.changed"]
    found = history.schema(workspace, ORDERS, diff=True)
    assert [(change.kind, change.breaking) for change in found.changes] == [("removed", False)]


def test_sql_that_has_not_run_yet_guides_lineage_but_makes_no_version(workspace):
    tell(workspace, "data", "id INT")
    tell(workspace, "sql", "id", "total")
    assert known(workspace) == (1, fields("id INT"))
    assert Relations(workspace, "dw").columns_of(Relation("public.orders")) == ["id", "total"]
    tell(workspace, "data", "id INT", "total INT", "tax INT")
    assert Relations(workspace, "dw").columns_of(Relation("public.orders"))[-1] == "tax"


def test_producers_of_events_do_not_undo_each_other(workspace):
    for _ in range(2):
        tell(workspace, "openlineage", "id long", "name VARCHAR(9)")
        tell(workspace, "openlineage", "ID int4", "NAME string")
    used = Finding("openlineage", "reader", columns_used={ORDERS: fields("extra int")})
    findings.record(workspace, [used])
    version, columns = known(workspace)
    assert (version, [column.path for column in columns]) == (2, ["ID", "NAME", "extra"])


def test_nested_fields_outlast_a_source_that_does_not_list_them(workspace):
    nested = "to STRUCT", "to.zip INT", "id INT"
    for _ in range(2):
        tell(workspace, "database", "to STRUCT(zip INT)", "id INT")
        tell(workspace, "data", *nested)
    assert known(workspace) == (1, fields("to STRUCT(zip INT)", "to.zip INT", "id INT"))
    tell(workspace, "data", "to STRUCT", "to.city TEXT", "id INT")
    assert [kind for kind, _ in told(workspace)] == ["schema.broken"]


def test_a_column_without_values_keeps_what_was_known_of_it(workspace):
    tell(workspace, "inferred", "a", "b DOUBLE", "c STRUCT", "c.d DATE")
    tell(workspace, "inferred", "a BIGINT", "b BIGINT", "c")
    tell(workspace, "inferred", "a", "b", "c")
    assert known(workspace) == (1, fields("a BIGINT", "b DOUBLE", "c STRUCT", "c.d DATE"))


def test_a_table_under_several_spellings_has_one_history(workspace):
    tell(workspace, "database", "a INT")
    tell(workspace, "data", "a INT", "b INT", name="db://dw/Orders")
    tell(workspace, "data", "b INT", name="postgres://db:5432/shop/public.orders")
    assert {name: each.version for name, each in registry.latest(workspace).items()} == {ORDERS: 3}
    assert [v.version for v in history.versions(workspace, "orders").versions] == [3, 2, 1]


def test_many_tables_take_a_few_statements_and_one_event(workspace):
    seen = {f"db://dw/public.t{number}": fields("a INT") for number in range(1200)}
    statements = []
    with workspace.store.write() as tx:
        before = tx.last_event
        event.listen(tx.connection, "before_execute", lambda *_: statements.append(None))
        assert registry.record(tx, seen, "data")
        assert not registry.record(tx, seen, "data")
        assert (tx.last_event - before, len(statements)) == (1, 4)
    commits = workspace.store.counters().commits
    tell(workspace, "data", "b INT", name="db://dw/public.t7")
    assert list(registry.latest(workspace, commits)) == ["db://dw/public.t7"]


def test_what_a_person_wrote_of_a_column_goes_first_and_survives_an_import(workspace):
    tell(workspace, "database", "id INT # A comment", "b INT # Another")
    describing.describe(workspace, "dataset", ORDERS, "Mine", "ID")
    tell(workspace, "database", "id INT # A new comment", "b INT # Another")
    found = history.schema(workspace, ORDERS)
    assert [field.description for field in found.fields] == ["Mine", "Another"]


def test_a_breaking_change_follows_columns_where_it_can_and_else_whole_datasets(office, workspace):
    office.write("net.sql", "CREATE TABLE net AS SELECT amount * 2 AS net FROM orders")
    office.write("ids.sql", "CREATE TABLE ids AS SELECT id FROM orders")
    office.apply("""
        jobs:
          net: {sql: net.sql, connection: dw, command: "true", owner: finance}
          ids: {sql: ids.sql, connection: dw, command: "true", owner: crm}
          mail: {command: "true", inputs: db://dw/net, outputs: mail.txt, owner: bi}
    """)
    tell(workspace, "data", "id INT", "amount INT")
    tell(workspace, "data", "id BIGINT")
    hurt = history.schema(workspace, ORDERS, diff=True).impact
    assert hurt.columns == ["db://dw/net.net"]
    assert (hurt.jobs, hurt.owners, hurt.may_change) == (["mail", "net"], ["bi", "finance"], 2)
    assert history.schema(workspace, ORDERS, 1, diff=True).impact is None


def test_reading_a_schema_leaves_the_graph_as_it_was_laid_out(workspace):
    drawing = pictures.layout(workspace, None, None)
    tell(workspace, "data", "id int4")
    assert pictures.layout(workspace, None, None) is drawing
    assert imported.columns(workspace, ORDERS) == fields("id int4")
