"""Queries over files."""

import pytest

from tests.templates.starting import failure_of, figures_of, register, rows_in


def test_each_input_is_a_view_and_parameters_are_bound(project):
    project.write("pay/a[1].csv", "payer,amount\n1,5\n")
    project.write("pay/b.csv", "amount;payer\n7;1\n9;2\n")
    project.write("pay/c.csv.part", "half a file")
    project.write("names.jsonl", '{"payer": 1, "name": "O\'Hara"}\n{"payer": 2, "name": "Li"}\n')
    project.write(
        "jobs/totals.sql",
        "CREATE TABLE joined AS FROM input JOIN input_2 USING (payer);\n"
        "SELECT name, sum(amount)::INT, ':who;' FROM joined WHERE name = :who GROUP BY 1 -- end;",
    )
    flags = ("-i", "pay/", "-i", "names.jsonl", "-o", "it's.parquet", "--env", "PARAM_WHO=O'Hara")
    register(project, "totals", "duckdb", *flags)
    project.sched("run")
    assert rows_in(project, "it's.parquet") == [("O'Hara", 12, ":who;")]
    assert figures_of(project, "totals")["rows_written"] == 1


def test_a_row_that_looks_like_a_comment_is_kept(project):
    project.write("a.csv", "tag,n\n#1,1\nb,2\nc,3\n")
    register(project, "copy", "duckdb", "-i", "a.csv", "-o", "b.parquet")
    project.sched("run")
    assert rows_in(project, "b.parquet") == [("#1", 1), ("b", 2), ("c", 3)]


@pytest.mark.parametrize("text", ["a,b\n1,2\n3,4,5\n6,7,8\n9,1,2\n", "a,b\n1,2\n3\n4,5\n"])
def test_a_ragged_file_fails_instead_of_losing_rows(project, text):
    project.write("a.csv", text)
    register(project, "copy", "duckdb", "-i", "a.csv", "-o", "b.csv")
    assert "a.csv" in failure_of(project, "copy")
    assert project.read("b.csv") is None


def test_a_window_of_partitions_reads_only_its_own_days(project):
    for day in (1, 2, 3):
        project.write(f"raw/2026-01-0{day}.csv", f"n\n{day}\n")
    project.write("factor.csv", "factor\n10\n")
    project.write("jobs/sums.sql", "SELECT :date::DATE AS day, sum(n * factor) FROM input, input_2")
    flags = ("-i", "raw/{date-1..date}.csv", "--uses", "factor.csv", "-o", "sums/{date}.csv")
    register(project, "sums", "duckdb", *flags)
    project.sched("run")
    assert project.read("sums/2026-01-03.csv").splitlines()[1] == "2026-01-03,50"


def test_a_spreadsheets_file_reads_like_a_clean_one_and_a_doubtful_date_is_refused(project):
    text = "\ufeffPayments\r\n\r\nday;amount\r\n01/02/2027;1.234,5\r\n;\r\n03/02/2027;0,5\r\n"
    project.write("raw/2027-02-03.csv", text)
    register(project, "copy", "duckdb", "-i", "raw/{date}.csv", "-o", "out/{date}.csv")
    assert "sched dataset set 'raw/{date}.csv' --date-order dmy" in failure_of(project, "copy")
    project.sched("dataset", "set", "raw/{date}.csv", "--date-order", "dmy")
    project.sched("rerun", "copy")
    assert project.read("out/2027-02-03.csv") == "day,amount\n2027-02-01,1234.5\n2027-02-03,0.5\n"
