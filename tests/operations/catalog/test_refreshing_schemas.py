"""Reading columns from the data: on request, and by the scheduler when the data changes."""

import sqlite3
from contextlib import closing

import pytest
from sqlalchemy import update

from scheduler.catalog.schemas import reading
from scheduler.core.errors import NotFoundError, RefusedError
from scheduler.core.findings import SchemaField
from scheduler.operations.access import Caller
from scheduler.operations.catalog.schemas import duty, history
from scheduler.operations.workspace import Workspace
from scheduler.store import tables
from tests.project import gate
from tests.served import Served


def read(office, name, content=None):
    if content is not None:
        office.write(name, content)
    assert history.catch_up(office.workspace, name)
    return history.schema(office.workspace, name, diff=True)


def typed(found):
    return found.version, [f"{field.path} {field.type}" for field in found.fields]


def test_a_csv_file_breaks_only_when_it_loses_a_column_or_its_values_change_kind(office):
    first = typed(read(office, "a.csv", "id,price,note\n1,1.5,x\n"))
    assert first == (1, ["id BIGINT", "price DOUBLE", "note VARCHAR"])
    for harmless in ("id,price,note\n2,3,\n", "id,price,note\n", "ID,price,note\n,,x\n"):
        assert read(office, "a.csv", harmless).version == 1
    found = read(office, "a.csv", "ID,price\nseven,2.5\n")
    assert [str(change) for change in found.changes if change.breaking] == [
        *("ID changed from BIGINT to VARCHAR", "note was removed")
    ]


def test_json_lines_with_nulls_and_empty_lists_keep_their_nested_fields(office):
    whole = '{"to": {"zip": 1, "city": "x"}, "items": [{"sku": "a"}], "tags": [1]}\n'
    first = typed(read(office, "a.jsonl", whole))
    assert "items.sku VARCHAR" in first[1]
    for sparse in (
        '{"to": null, "items": [], "tags": []}\n',
        '{"to": {"zip": null, "city": "x"}, "items": null, "tags": [null]}\n',
        '{"to": {}, "items": [], "tags": null}\n',
        whole,
    ):
        assert typed(read(office, "a.jsonl", sparse)) == first


@pytest.mark.both_stores
def test_of_partitions_the_last_is_read_whichever_was_written_last(office):
    office.apply("datasets: {'days/{date}.csv': {owner: me}}")
    office.write("days/2027-01-02.csv", "new\n1\n")
    office.write("days/2027-01-01.csv", "old\n1\n")
    assert typed(read(office, "days/{date}.csv")) == (1, ["new BIGINT"])


def test_a_declared_table_is_read_each_time_and_a_failure_keeps_the_last_schema(office):
    office.apply("""
        connections: {db: {url: "sqlite:///shop.db"}}
        datasets: {db://db/orders: {owner: me}}
    """)
    with closing(sqlite3.connect(office.root / "shop.db", isolation_level=None)) as database:
        database.execute("CREATE TABLE orders (id INTEGER)")
        assert typed(read(office, "db://db/orders")) == (1, ["id INTEGER"])
        database.execute("ALTER TABLE orders ADD note TEXT")
        assert typed(read(office, "db://db/orders")) == (2, ["id INTEGER", "note TEXT"])
        database.execute("DROP TABLE orders")
    found = read(office, "db://db/orders")
    assert found.version == 2
    assert 'there is no table "orders"' in found.error


def test_a_viewer_neither_reads_data_nor_learns_which_files_exist(office):
    office.apply("datasets: {a.csv: {owner: me}}")
    office.write("a.csv", "id\n1\n")
    read(office, "private.csv", "salary\n1\n")
    viewer = office.workspace.used_by(Caller("eve", "viewer"))
    with pytest.raises(NotFoundError, match="none has been read from its data yet"):
        history.schema(viewer, "a.csv")
    with pytest.raises(NotFoundError, match="there is no"):
        history.schema(viewer, "private.csv")


def test_a_dataset_that_ends_the_reading_process_twice_is_given_up(office, monkeypatch):
    def read_or_die(located):
        if located.source.name == "huge.csv":
            raise SystemExit
        return [SchemaField("id")]

    monkeypatch.setattr(reading, "read", read_or_die)
    names = ["a.csv", "huge.csv", "z.csv"]
    for name in names:
        office.write(name, "id\n")
    for _ in range(2):
        with pytest.raises(SystemExit):
            duty.carry_out(office.workspace, names)
    duty.carry_out(office.workspace, names)
    assert "cut short twice" in history.versions(office.workspace, "huge.csv").error
    assert history.schema(office.workspace, "z.csv").version == 1


def test_rounds_slow_down_under_a_stream_and_wait_for_a_busy_scheduler(office, monkeypatch):
    monkeypatch.setattr(duty, "_due", lambda _: ["a.csv"])

    def rounds(seconds, runs_per_s):
        for now in seconds:
            with office.workspace.store.exclusive() as connection:
                runs = tables.workspace.c.last_run + runs_per_s
                connection.execute(update(tables.workspace).values(last_run=runs))
                connection.commit()
            if duty.workload(office.workspace, now).due:
                yield now

    assert list(rounds(range(99, 171), 0)) == [100, 102, 106, 114, 130, 150, 170]
    assert list(rounds(range(200, 330), 50)) == [320]


def test_each_version_is_read_once_even_if_that_fails_and_never_while_it_is_written(project):
    def settle():
        due = duty._due(workspace)
        duty.carry_out(workspace, due)
        assert duty._due(workspace) == []
        return sorted(due)

    project.write("bad.parquet", "not Parquet at all")
    project.write("pictures/cat.png", "")
    project.write("notes", "")
    inputs = ["bad.parquet", "pictures/", "notes"]
    command = f"echo a > out.csv; {gate('half')}; echo 1 >> out.csv"
    project.define({"make": {"command": command, "inputs": inputs, "outputs": "out.csv"}})
    project.open("half")
    project.sched("run")
    workspace = Workspace(project.root, project.root)
    with closing(workspace.store):
        assert settle() == ["bad.parquet", "out.csv", "pictures/"]
        assert "bad.parquet" in history.versions(workspace, "bad.parquet").error
        assert history.versions(workspace, "pictures/").error is None
        project.sched("dataset", "set", "bad.parquet", "--format", "csv")
        assert settle() == ["bad.parquet"]
        assert history.versions(workspace, "bad.parquet").error is None

        for marker in ("open", "reached"):
            (project.root / f".half.{marker}").unlink()
        project.spawn("rerun", "make")
        project.reach("half")
        assert not history.catch_up(workspace, "out.csv")
        with pytest.raises(RefusedError, match="is being written"):
            history.refresh(workspace, "out.csv")
        project.open("half")


def test_the_scheduler_notices_a_breaking_change_and_the_command_names_who_is_hurt(project):
    project.write("orders.csv", "id,amount\n1,2\n")
    job = {"command": "cp orders.csv sum.txt", "inputs": "orders.csv", "outputs": "sum.txt"}
    project.define({"sum": job | {"owner": "finance"}})
    assert project.json("schema", "orders.csv")["fields"] == [
        {"path": "id", "type": "BIGINT", "description": ""},
        {"path": "amount", "type": "BIGINT", "description": ""},
    ]
    project.write("orders.csv", "id\n1\n")
    served = Served(project)
    project.until(lambda: served.get("schema", role="viewer", dataset="orders.csv")["breaking"])
    [event] = [each for each in served.get("events") if each["kind"] == "schema.broken"]
    assert event["dataset"] == "orders.csv"
    shown = " ".join(project.sched("schema", "orders.csv", "--diff").stdout.split())
    assert "removed amount breaking BIGINT" in shown
    assert "finance job sum" in shown
    assert "latest is 2" in project.sched("schema", "orders.csv", "--version", 3, code=2).stderr
