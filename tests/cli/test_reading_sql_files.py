"""`sched sql`."""

import pytest

from scheduler.lineage.inputs import Input
from scheduler.operations.sql import files as sql_files

SCRIPT = """\
USE sales;
this is no SQL;
INSERT INTO totals (day, total) SELECT o.day, SUM(o.amount) FROM raw.orders o GROUP BY 1;
"""


def test_a_file_gives_its_tables_and_columns_and_the_line_that_was_not_understood(project):
    project.write("a.sql", SCRIPT)
    project.write("b.sql", "LOAD DATA INPATH 's3://lake/a' INTO TABLE landing")
    first, second = project.json("sql", "a.sql", "b.sql", "--dialect", "Hive", code=1)
    assert (first["inputs"], first["outputs"]) == (["raw.orders"], ["sales.totals"])
    assert first["columns"][1] == {"target": "sales.totals.total", "sources": ["raw.orders.amount"]}
    assert first["error"].startswith("line 2: ")
    assert (second["input_locations"], second["error"]) == (["s3://lake/a"], None)
    assert "a.sql:2: " in project.sched("sql", "a.sql", code=1).stderr
    assert (
        'mean "snowflake"' in project.sched("sql", "a.sql", "--dialect", "snowflak", code=2).stderr
    )


def test_on_a_connection_a_star_expands_to_the_columns_that_are_known(project):
    project.write("make.sql", "CREATE TABLE a AS SELECT 1 AS x")
    project.write("copy.sql", "CREATE TABLE b AS SELECT * FROM a")
    project.define(
        {"a": {"sql": "make.sql", "connection": "dw"}},
        connections={"dw": {"url": "sqlite:///dw.db"}},
    )
    (found,) = project.json("sql", "copy.sql", "--connection", "dw")
    assert found["columns"] == [{"target": "b.x", "sources": ["a.x"]}]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_as_windows_saves_it_reads_the_same(encoding):
    clean, saved = SCRIPT.encode(), SCRIPT.replace("\n", "\r\n").encode(encoding)
    found = sql_files.lineage_in([Input.of("a", clean), Input.of("a", saved)], "hive")
    assert found[0] == found[1]
    assert found[0].outputs == ["sales.totals"]
