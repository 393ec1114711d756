"""Jobs whose datasets come from their SQL, and what becomes of edits to it."""

import subprocess
import sys

import pytest

from scheduler.core.errors import RefusedError
from scheduler.operations.definitions import defining, job_files
from scheduler.operations.definitions.drafts import Draft
from scheduler.operations.naming import Filter
from scheduler.operations.steering import orders
from scheduler.server.api import requests
from scheduler.store import findings


@pytest.fixture
def office(office):
    office.apply("connections: {wh: {url: 'duckdb:///wh.db'}}", paths=["connections.yaml"])
    return office


def register(office, name, text=None, *, amends=False, **values):
    if text is not None:
        office.write(f"{name}.sql", text)
        values = {"sql": f"{name}.sql", "connection": "wh"} | values
    written = defining.from_flags(office.workspace, "job", name, values, amends=amends)
    return defining.submit(office.workspace, Draft(jobs=[written]))[0]


def copies(target, source, columns="*"):
    return f"CREATE OR REPLACE TABLE {target} AS SELECT {columns} FROM {source}"


def column_links(office):
    with office.workspace.store.read() as connection:
        links = findings.column_links(connection)
    return {tuple(f"{end.name[8:]}.{end.column}" for end in link[:2]) for link in links}


def run(office, *names):
    order = orders.to_run(office.workspace, names, ())
    orders.place(office.workspace, order)
    return [change.name for change in order.changes]


def test_datasets_come_from_the_file_on_top_of_those_declared(office):
    change = register(office, "b", copies("b", "a JOIN rates USING (x)"), inputs=["flag.txt"])
    job = office.jobs["b"]
    assert job.inputs == ("flag.txt", "db://wh/a", "db://wh/rates")
    assert job.derived == ("db://wh/a", "db://wh/rates", "db://wh/b")
    assert change.notes[0] == "Its SQL reads db://wh/a and db://wh/rates, and writes db://wh/b."


def test_a_declared_name_wins_over_a_derived_one_that_it_overlaps(office):
    sql = "INSERT INTO main.b SELECT x FROM a JOIN rates USING (x) EXCEPT SELECT x FROM b"
    register(office, "b", sql, outputs=["db://wh/b/day={date}"], uses=["db://wh/Rates"])
    assert office.jobs["b"].outputs == ("db://wh/b/day={date}",)
    assert office.jobs["b"].inputs == ("db://wh/a",)
    register(office, "b", amends=True, uses=None)
    assert len(office.jobs["b"].inputs) == 2


@pytest.mark.both_stores
def test_an_export_has_only_what_was_declared_and_changes_nothing(office):
    office.write("etl/b.sql", "INSERT INTO b SELECT x FROM a")
    register(office, "b", sql="etl/b.sql", connection="wh", inputs=["db://wh/b"])
    document = job_files.export(office.workspace, "etl", Filter())
    exported = document["jobs"]["b"]
    assert (exported["sql"], exported["inputs"]) == ("b.sql", ["db://wh/b"])
    assert "outputs" not in exported
    assert office.apply(job_files.to_yaml(document), paths=["etl/all.yaml"])["b"] == "unchanged"


@pytest.mark.parametrize("order", ["abc", "cba", "bca"])
@pytest.mark.parametrize("at_once", [False, True])
def test_stars_expand_across_files_in_any_order(office, order, at_once):
    files = {"a": copies("a", "raw", "x"), "b": copies("b", "a"), "c": copies("c", "b")}
    for name in order:
        office.write(f"{name}.sql", files[name]) if at_once else register(office, name, files[name])
    jobs = ", ".join(f"{name}: {{sql: {name}.sql, connection: wh}}" for name in order)
    office.apply(f"jobs: {{{jobs}}}")
    assert column_links(office) == {("raw.x", "a.x"), ("a.x", "b.x"), ("b.x", "c.x")}


@pytest.mark.both_stores
def test_column_lineage_follows_edits_and_ends_with_the_job_or_its_sql(office):
    register(office, "a", copies("a", "raw", "x"))
    register(office, "b", copies("b", "a"))
    office.write("a.sql", copies("a", "raw", "y"))
    assert run(office) == ["a"]
    assert column_links(office) == {("raw.y", "a.y"), ("a.y", "b.y")}
    defining.rename(office.workspace, "b", "last")
    defining.unregister(office.workspace, ["last"])
    assert column_links(office) == {("raw.y", "a.y")}
    register(office, "a", amends=True, sql=None, command="true")
    assert (column_links(office), office.jobs["a"].outputs) == (set(), ())


@pytest.mark.parametrize("second", ["INSERT INTO (", "INSERT INTO t_${day} SELECT 1"])
def test_partial_lineage_is_refused_unless_datasets_are_declared(office, second):
    sql = f"{copies('b', 'a')};\n\n{second}"
    with pytest.raises(RefusedError, match=r"b\.sql:3: .* -i and -o"):
        register(office, "b", sql)
    assert any(
        "b.sql:3" in note for note in register(office, "b", sql, outputs=["db://wh/t"]).notes
    )
    assert office.jobs["b"].outputs == ("db://wh/t", "db://wh/b")


@pytest.mark.parametrize(
    ("job", "complaint"),
    [
        ("{sql: b.sql}", "needs a connection"),
        ("{sql: c.sql, connection: wh}", "c.sql: there is no such file"),
        ("{sql: latin.sql, connection: wh}", "latin.sql:2: that is not UTF-8"),
        ("{sql: b.sql, connection: hive}", "has no URL"),
        ("{sql: b.sql, connection: wh, atomic: true, outputs: [x]}", "atomic"),
    ],
)
def test_a_job_that_could_not_run_is_refused(office, job, complaint):
    office.write("b.sql", copies("b", "a"))
    office.write("latin.sql", b"SELECT\n'\xe9'")
    assert complaint in office.refusal(f"connections: {{hive: {{}}}}\njobs: {{b: {job}}}")


def test_a_dialect_is_checked_and_wins_over_the_url(office):
    assert 'Did you mean "hive"' in office.refusal("connections: {dw: {dialect: hyve}}")
    office.apply("connections: {wh: {url: 'sqlite:///x.db', dialect: MariaDB}}")
    register(office, "b", "INSERT INTO `b` SELECT 1 # FROM a")
    assert office.jobs["b"].derived == ("db://wh/b",)


def test_a_databases_own_tables_start_nothing(office):
    register(office, "b", copies("b", "information_schema.tables"))
    assert office.jobs["b"].inputs == ()


def test_a_date_without_a_partition_is_pointed_out(office):
    notes = register(office, "b", "INSERT INTO b VALUES (:date)").notes
    assert "-o 'db://wh/b/date={date}'" in notes[-1]


def test_an_edit_is_rehearsed_without_being_stored(office):
    register(office, "a", copies("a", "(SELECT 1)"))
    register(office, "b", copies("b", "(SELECT 1)"))
    office.write("b.sql", copies("b", "a"))
    before = office.stored()
    order = orders.to_run(office.workspace, ["b"], ())
    assert [step.job for step in orders.rehearse(office.workspace, order)] == ["a", "b"]
    assert order.changes[0].differences[0].after == ["db://wh/a"]
    assert office.stored() == before


@pytest.mark.parametrize(("edit", "cause"), [(copies("a", "b"), "cycle"), ("INSERT (", "a.sql:1")])
def test_a_bad_edit_is_refused_and_stops_no_unrelated_job(office, edit, cause):
    for name, source in (("a", "raw"), ("b", "a"), ("other", "raw")):
        register(office, name, copies(name, source))
    office.write("a.sql", edit)
    office.write("other.sql", copies("other", "raw2"))
    for names in ((), ("b",)):
        with pytest.raises(RefusedError, match=cause):
            run(office, *names)
    assert run(office, "other") == ["other"]
    assert register(office, "a", amends=True, retries="2").action == "changed"


def test_a_run_takes_up_the_edit_of_a_job_that_has_become_its_writer(office):
    register(office, "a", copies("a", "raw"))
    register(office, "b", copies("b", "new"))
    office.write("a.sql", copies("new", "raw"))
    assert run(office, "b") == ["a"]
    assert run(office, "b") == []


def test_applying_again_takes_up_an_edit(office):
    office.write("b.sql", copies("b", "a"))
    office.apply("jobs: {b: {sql: b.sql, connection: wh}}")
    office.write("b.sql", copies("b", "c"))
    assert office.apply() == {"b": "changed"}
    assert office.jobs["b"].inputs == ("db://wh/c",)
    assert office.apply() == {"b": "unchanged"}


def test_sqlglot_is_not_loaded_while_no_sql_has_changed(office):
    register(office, "b", copies("b", "a"))
    code = (
        "import sys; from scheduler.cli.main import main\n"
        "try: main()\n"
        "finally: print('sqlglot' in sys.modules)"
    )
    argv = [sys.executable, "-c", code, "-C", office.root, "run", "--dry-run"]
    assert subprocess.run(argv, capture_output=True, text=True).stdout.endswith("False\n")


def test_the_api_takes_up_an_edit_and_says_so(office):
    register(office, "b", copies("b", "a"))
    office.write("b.sql", copies("b", "c"))
    assert [change.name for change in requests.rerun(office.workspace, "b").changes] == ["b"]
    assert office.jobs["b"].inputs == ("db://wh/c",)


def test_a_signed_address_in_the_file_names_no_dataset(office):
    text = copies("b", "read_csv('https://files.example/a.csv?X-Amz-Signature=s3cret')")
    with pytest.raises(RefusedError, match=r"b\.sql:1: an address holds a password or a signature"):
        register(office, "b", text)
    change = register(office, "b", text, outputs=["db://wh/b"])
    assert office.jobs["b"].inputs == ()
    assert "s3cret" not in repr((change, column_links(office)))
