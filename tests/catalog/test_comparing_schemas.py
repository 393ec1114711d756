"""What differs between two schemas, and whether that breaks a reader."""

import pytest

from scheduler.catalog.schemas.changes import compare, retyping
from scheduler.core.findings import SchemaField


def fields(*columns):
    """Each is `path`, `path type` or `path type # description`."""
    parts = ((column.partition(" # ")) for column in columns)
    return [SchemaField(*head.split(" ", 1), description=text) for head, _, text in parts]


def changes(old, new, **how):
    found = compare(fields(*old), fields(*new), **how)
    return [f"{change.kind} {change.path}".strip() + "!" * change.breaking for change in found]


@pytest.mark.parametrize(
    "spellings",
    [
        ("INTEGER", "int", "int4", "INTEGER(11)", "int32", "sint32", "optional int32"),
        ("BIGINT", "long", "int64", "bigserial"),
        ("INT UNSIGNED", "UINTEGER", "uint32", "INTEGER(10) UNSIGNED ZEROFILL"),
        ("VARCHAR", "TEXT", "string", "LONGTEXT", "character varying"),
        ("VARCHAR(20)", "character varying(20)", 'VARCHAR(20) COLLATE "C"'),
        ("DECIMAL(10,2)", "NUMERIC(10, 2)"),
        ("DOUBLE", "DOUBLE PRECISION", "float8", "FLOAT(53)"),
        ("TIMESTAMP", "DATETIME", "TIMESTAMP WITHOUT TIME ZONE", "timestamp(6)"),
        ("TIMESTAMPTZ", "TIMESTAMP WITH TIME ZONE"),
        ("VARCHAR[]", "array<string>", "repeated string", "TEXT[]"),
        ("MAP(VARCHAR, BIGINT)", "map<string, int64>", "map<string,bigint>"),
        ("BLOB", "BYTEA", "bytes", "binary"),
    ],
)
def test_one_type_has_many_spellings(spellings):
    verdicts = {retyping(a, b, is_inferred=False) for a in spellings for b in spellings}
    assert verdicts == {""}


@pytest.mark.parametrize(
    ("narrow", "wide"),
    [
        ("int", "BIGINT"),
        ("TINYINT", "MEDIUMINT"),
        ("uint32", "int64"),
        ("VARCHAR(20)", "VARCHAR(21)"),
        ("CHAR(2)", "string"),
        ("TINYTEXT", "MEDIUMTEXT"),
        ("DECIMAL(10,2)", "DECIMAL(12,3)"),
        ("DECIMAL(10,2)", "NUMERIC"),
        ("INTEGER", "DECIMAL(12,2)"),
        ("REAL", "double"),
        ("INTEGER", "DOUBLE"),
        ("DATE", "TIMESTAMP"),
        ("DATETIME(3)", "DATETIME(6)"),
        ("array<int>", "BIGINT[]"),
        ("map<string, int32>", "map<string, int64>"),
        ("ENUM('a','b')", "ENUM('a','b','c, d')"),
        ("struct<a:int>", "struct<a:int,b:map<int,int>>"),
    ],
)
def test_widening_is_safe_and_its_reverse_breaks(narrow, wide):
    assert retyping(narrow, wide, is_inferred=False) == "safe"
    assert retyping(wide, narrow, is_inferred=False) == "breaking"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("BIGINT", "VARCHAR"),
        ("int32", "uint32"),
        ("DECIMAL(10,2)", "DECIMAL(10,3)"),
        ("BIGINT", "DECIMAL(10,0)[]"),
        ("string", "repeated string"),
        ("TIMESTAMP", "TIMESTAMPTZ"),
        ("shop.Address", "shop.Place"),
    ],
)
def test_other_changes_of_type_break_both_ways(old, new):
    assert retyping(old, new, is_inferred=False) == "breaking"
    assert retyping(new, old, is_inferred=False) == "breaking"


def test_each_kind_of_change_is_told_with_the_breaking_ones_first():
    old = "id int", "name text # Who", "age int", "city text"
    new = "name text # The buyer", "id bigint", "zip text", "age text"
    assert changes(old, new) == [
        *("retyped age!", "removed city!"),
        *("redescribed name", "retyped id", "added zip", "reordered"),
    ]


def test_letter_case_counts_only_where_it_tells_columns_apart():
    assert changes(["ID int", "To.City text"], ["id int", "to.city text"]) == []
    assert changes(["a int", "A text"], ["A text"]) == ["removed a!"]


def test_a_nested_change_is_told_once():
    old = "to struct<zip:int>", "to.zip int", "from STRUCT", "from.zip int"
    assert changes(old, ["to struct<zip:bigint>", "to.zip bigint"]) == [
        *("removed from!", "retyped to.zip")
    ]
    assert changes(["to STRUCT", "to.zip int"], ["to STRUCT[]", "to.zip int"]) == ["retyped to!"]


def test_a_dot_in_a_flat_name_hides_nothing():
    flat = "id int", "price double", "price.net double"
    assert changes(flat, ["id int"]) == ["removed price!", "removed price.net!"]
    assert changes(flat, ["id int", "price"]) == ["removed price.net!"]


def test_inferred_types_break_only_when_the_values_no_longer_fit():
    old = "a DOUBLE", "b BIGINT", "c BIGINT", "d VARCHAR", "e BIGINT", "f STRUCT", "f.g DATE"
    new = "a BIGINT", "b DOUBLE", "c", "d BIGINT", "e VARCHAR", "f"
    assert changes(old, new, is_inferred=True) == ["retyped e!", "retyped b", "retyped d"]


@pytest.mark.parametrize("odd", ["(", ")>", "array<" * 500, "int" + "[]" * 5000, "varchar(²)", " "])
def test_any_text_may_be_a_type(odd):
    assert retyping(odd, "INTEGER", is_inferred=False) in ("", "breaking")
