"""How rules are read, and that each means the same in files and in every database."""

import os
import re

import duckdb
import pytest

from scheduler.catalog.checks.inspecting import carry_out
from scheduler.catalog.checks.parsing import parse_rule
from scheduler.catalog.checks.protocol import Batch, Ended
from scheduler.core.checks import Check, Inspection
from scheduler.core.definitions import Connection
from scheduler.core.errors import RefusedError
from tests.servers import execute

TABLES = (
    *(f"DROP TABLE IF EXISTS {name}" for name in ("checked", "known")),
    """CREATE TABLE checked (
        id INTEGER, price DECIMAL(6, 2), state VARCHAR(9), mixed VARCHAR(9), seen TIMESTAMP NULL,
        is_new BOOLEAN, 고객 VARCHAR(9))""",
    """INSERT INTO checked VALUES
        (1, 0.10, 'paid', '5', '2027-01-01 00:00:00', true, '가나'),
        (2, -3.50, 'Paid', '-1.5', '2027-01-04 23:59:59', false, 'a''b'),
        (2, 100.00, 'paid ', 'abc', '2027-01-05 00:00:00', true, '50%'),
        (NULL, NULL, NULL, NULL, NULL, NULL, NULL),
        (NULL, 7.00, 'open', '10', NULL, true, '가나')""",
    "CREATE TABLE known (id INTEGER, state VARCHAR(9))",
    "INSERT INTO known VALUES (1, 'paid'), (5, 'open'), (NULL, NULL)",
)
VIOLATIONS = {
    "not_null(id)": 2,
    "not_null(PRICE, seen)": 2,
    "unique(id)": 2,
    "unique(state)": 0,
    "unique(id, state)": 0,
    "unique(고객)": 2,
    "between(price, -3.5, 0.1)": 2,
    "between(price, 0, null)": 1,
    "between(price, , 1e2)": 0,
    "between(mixed, -2, 9)": 2,
    "between(seen, 2027-01-01, 2027-01-04)": 1,
    "between(seen, '2027-01-04T12:00', null)": 1,
    "between(state, 'a', 'paid')": 2,
    "between(state, 2027-01-01, null)": 4,
    "one_of(state, 'paid', 'open')": 2,
    "one_of(price, 0.1, 100, 7)": 1,
    "one_of(고객, '가나', 'a''b', '50%')": 0,
    "one_of(mixed, 5, 10)": 2,
    "matches(state, 'paid|open')": 2,
    "matches(state, '(?i)paid')": 2,
    "matches(state, '^p')": 2,
    "matches(state, 'd$')": 2,
    "matches(고객, '[가-힣]{2}')": 2,
    r"matches(id, '\d')": 0,
    "references(id, db://dw/known, id)": 2,
    "references(state, db://dw/known, state)": 2,
    "references(mixed, db://dw/known, id)": 3,
    "references(id, known.csv, id)": 2,
    "references(state, known.csv, state)": 2,
    "sql: SELECT id FROM this WHERE 고객 LIKE '%:%' OR price < 0 -- why": 1,
}


def rulings(root, dataset, rules, url=None, partition="", staged=None):
    checks = tuple(Check(dataset, str(parse_rule(rule)), rule) for rule in rules)
    inspections, connections = [Inspection(dataset, partition, checks)], {"dw": Connection(url)}
    batch = Batch(inspections, [], connections, {}, str(root), staged or {}, list(os.environ))
    ends = (message for message in carry_out(batch) if isinstance(message, Ended))
    return {checks[end.position[1]].name: end.ruling for end in ends}


def violations(*args, **how):
    found = rulings(*args, **how).items()
    return {
        rule: v.detail or v.summary if v.outcome == "error" else v.violations for rule, v in found
    }


@pytest.fixture(params=["parquet", "duckdb", "sqlite", "postgres", "mariadb"])
def checked(request, tmp_path):
    """The table's dataset, and the URL of its connection."""
    (tmp_path / "known.csv").write_text("id,state\n1,paid\n5,open\n")
    if request.param in ("parquet", "duckdb"):
        with duckdb.connect(tmp_path / "dw.duckdb") as database:
            database.execute(";".join([*TABLES, f"COPY checked TO '{tmp_path}/checked.parquet'"]))
        is_file = request.param == "parquet"
        yield "checked.parquet" if is_file else "db://dw/checked", "duckdb:///dw.duckdb"
        return
    url = f"sqlite:///{tmp_path}/dw.db"
    if request.param != "sqlite":
        url = request.getfixturevalue(f"{request.param}_url")
    wide = " CHARACTER SET utf8mb4" if request.param == "mariadb" else ""
    execute(url, *(each.replace("고객 VARCHAR(9)", f"고객 VARCHAR(9){wide}") for each in TABLES))
    yield "db://dw/checked", url
    execute(url, *TABLES[:2])


def test_rules_count_the_same_violations_everywhere_and_write_nothing(checked, tmp_path):
    dataset, url = checked
    writes = ["sql: /**/ DELETE FROM known RETURNING id", "sql: SELECT 1; DROP TABLE known"]
    found = rulings(tmp_path, dataset, [*writes, "row_count(5, 5)"], url)
    assert [each.outcome for each in found.values()] == ["error", "error", "passed"]
    assert violations(tmp_path, dataset, VIOLATIONS, url) == VIOLATIONS


def test_nested_fields_quoted_names_and_numbers_that_are_none(tmp_path):
    duckdb.sql(
        """COPY (SELECT {'city': NULL::TEXT} AS address, 'nan'::DOUBLE AS "a ""b"", c","""
        f" true AS ok) TO '{tmp_path}/a.parquet'"
    )
    expected = {"not_null(address.city)": 1, 'between("a ""b"", c", 0,)': 1, "one_of(ok, yes)": 0}
    assert violations(tmp_path, "a.parquet", expected) == expected


def test_samples_are_bounded_and_the_summary_quotes_no_data(tmp_path):
    (tmp_path / "a.csv").write_text("id,word\n" + f"1,{'secret' * 100}\n" * 50)
    found = rulings(tmp_path, "a.csv", ["one_of(word, 'a')", "sql: SELECT word::INT + 1 FROM this"])
    listed, _ = found.values()
    assert (listed.rows, listed.violations, listed.samples.columns) == (50, 50, ("word", "id"))
    assert [len(row[0]) for row in listed.samples.rows] == [200] * 10
    assert not any("secret" in each.summary for each in found.values())


def test_one_rule_that_cannot_run_leaves_the_others_their_rulings(tmp_path):
    (tmp_path / "a.csv").write_text("id\n1\n")
    found = rulings(tmp_path, "a.csv", ["not_null(idd)", "matches(id, '1{2000}')", "not_null(id)"])
    assert [each.outcome for each in found.values()] == ["error", "error", "passed"]
    assert 'Did you mean "id"?' in found["not_null(idd)"].summary
    missing = rulings(tmp_path, "b.csv", ["row_count(0, 1)", "shell: true"])
    assert [each.outcome for each in missing.values()] == ["error", "error"]


def test_data_is_checked_as_it_will_be_once_it_is_published(tmp_path):
    files = {"out/a.csv": "id\n1\n", "out/b.csv": "id\n9\n", "out/.new/b.csv": "id\n1\n"}
    for path, text in files.items():
        (tmp_path / path).parent.mkdir(exist_ok=True)
        (tmp_path / path).write_text(text)
    staged = {f"{tmp_path}/out/b.csv": f"{tmp_path}/out/.new/b.csv"}
    for dataset, expected in {
        "out/*.csv": {"unique(id)": 2, "between(id, 1, 1)": 0},
        "out/b.csv": {"between(id, 1, 1)": 0},
        "out/a.csv": {"references(id, out/b.csv, id)": 0},
    }.items():
        assert violations(tmp_path, dataset, expected, staged=staged) == expected


@pytest.mark.parametrize(
    ("written", "stored"),
    [
        (" NOT_NULL ( order id , `a``b`.c ) ", 'not_null("order id", "a`b".c)'),
        ("between(x,-1.5,*)", "between(x, -1.5, null)"),
        ("""one_of(x, "it's", a b, '1', 2)""", "one_of(x, 'it''s', 'a b', '1', 2)"),
        ("references(a, 'x, y.csv', b)", "references(a, 'x, y.csv', b)"),
        ("row_count(1_000,)", "row_count(1000, null)"),
        ("SQL : select 1;", "sql: select 1"),
    ],
)
def test_a_rule_has_one_stored_spelling(written, stored):
    assert str(parse_rule(written)) == str(parse_rule(stored)) == stored


@pytest.mark.parametrize(
    ("written", "message"),
    [
        ("notnull(id)", 'Did you mean "not_null"?'),
        ("select * from this", 'Did you mean "sql:"?'),
        ("unique(id", "at character 10, after `unique(id`: the closing ) is missing"),
        ("one_of(a, 'b)", "at character 11, after `one_of(a,`: this ' is never closed"),
        ("one_of(a, ['b', 'c'])", "one value belongs here"),
        ("unique(a) and unique(b)", "Add one check for each rule"),
        ("not_null()", "something is missing"),
        ("between(a, 9, 1)", "9 is above 1"),
        ("between(a, 1, 2027-01-01)", "Give two of one kind"),
        ("between(a, '01/02/2027', null)", "neither a number nor a date"),
        ("between(a, 0,5, 1,5)", "one too many"),
        ("matches(a, '[a')", "not a regular expression"),
        ("matches(a, 'a(?!b)')", "databases disagree on (?!"),
        ("row_count_change(0.3)", "Write it like 30%"),
        ("sql: DELETE FROM this", "a check only reads"),
        ("shell:", "write a colon and then the code"),
    ],
)
def test_a_mistake_is_pointed_at(written, message):
    with pytest.raises(RefusedError, match=re.escape(message)):
        parse_rule(written)
