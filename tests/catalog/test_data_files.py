"""Files as people save them are read like clean ones, or refused with the cause."""

import bz2
import gzip
import os
from datetime import date, datetime

import duckdb
import pytest
from sqlalchemy import select

from scheduler.catalog.data import files
from scheduler.catalog.data.duck import open_scratch
from scheduler.catalog.data.opening import open_data
from scheduler.catalog.data.source import DataError, Source, can_read
from scheduler.core.dataset_settings import DatasetSettings
from scheduler.core.definitions import Connection

CLEAN = "id,amount,day\n1,2.5,2024-01-13\n2,1000.25,2024-02-01\n"
ROWS = [(1, 2.5, date(2024, 1, 13)), (2, 1000.25, date(2024, 2, 1))]


@pytest.fixture
def read(tmp_path):
    def read(content, name="a.csv", partitions=(), staged=None, **settings):
        for path, each in (content if isinstance(content, dict) else {name: content}).items():
            (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / path).write_bytes(each.encode() if isinstance(each, str) else each)
        source = Source(name, str(tmp_path), DatasetSettings(**settings), None, partitions, staged)
        with open_data(source) as data:
            return data, data.rows(select(*(each.value for each in data.columns)))

    return read


@pytest.mark.parametrize(
    "content",
    [
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        "id;amount;day\n1;2,5;13.01.2024\n2;1.000,25;01.02.2024\n",
        'id,amount,day\n1,2.5,1/13/2024\n2,"1,000.25",2/1/2024',
        "id\tamount\tday\t\n1\t 2.5\t13 Jan 2024\t\n2\t1000.25\t1 February 2024\t\n",
        "Sales, by day\n\n" + CLEAN,
        "Sales,,\n,,\n" + CLEAN + ",,\n\n",
        "\n# exported\n" + CLEAN.replace("\n2", "\n\n2"),
        "sep=;\n" + CLEAN.replace(",", ";"),
    ],
)
def test_a_file_as_a_spreadsheet_saves_it_is_read_like_a_clean_one(read, content):
    data, rows = read(content)
    assert ([each.path for each in data.columns], rows) == (["id", "amount", "day"], ROWS)


def test_what_keeps_a_column_from_being_numbers_is_named(read):
    assert "If its row holds totals" in read(CLEAN + "Total,1002.75,\n")[0].notes[0].text
    assert '"a" are of no one type' in read('{"a": 1}\n{"a": "n/a"}\n', "a.jsonl")[0].notes[0].text


def test_whatever_is_left_out_is_said(read):
    data, _ = read("Sales,,\n" + CLEAN + ",,\n")
    assert [note.text[:22] for note in data.notes] == [
        "Left out 1 title row a",
        "Left out 1 row without",
    ]


@pytest.mark.parametrize(
    ("content", "complaint", "settings", "first"),
    [
        (CLEAN.encode("utf-16"), "--encoding utf-16", {"encoding": "utf-16"}, ROWS[0]),
        ("a,b\né,1\n".encode("cp1252"), "not UTF-8", {"encoding": "cp1252"}, ("é", 1)),
        ("a,b\n01/02/2024,1\n", "--date-order", {"date_order": "mdy"}, (date(2024, 1, 2), 1)),
        ("a;b\n1.234;x\n", "--decimal", {"decimal": "comma"}, (1234, "x")),
        ('a,b\n"1,234",x\n', "--decimal", {"decimal": "comma"}, (1.234, "x")),
        ("a,b\r\n1,2\n3,4\r\n", "line endings", {"encoding": "utf-8"}, (1, 2)),
        ("a\n1,5\n2,5\n", "which is the header", {"delimiter": ";"}, (1.5,)),
    ],
)
def test_a_file_in_doubt_is_refused_until_a_setting_settles_it(
    read, content, complaint, settings, first
):
    with pytest.raises(DataError, match=complaint) as refused:
        read(content)
    assert "234" not in refused.value.plain
    assert read(content, **settings)[1][0] == first


@pytest.mark.parametrize(
    ("name", "content", "complaint"),
    [
        ("a.csv", "a,b,c\n1,2,3\n4,5\n6,7,8\n", "a.csv:3: this row has fewer values"),
        ("a.csv", "a,b\n1,2\n3,4,5\n6,7\n", "a.csv:3: this row has more values"),
        ("a.csv", "a,b\nx,y\nx,y,z\nx,y,z\n", "which is the header"),
        ("a.csv", 'a,b\nx,y\nx,"y\nx,y\n', "quote"),
        ("a.csv", '"a,b\n1,2\n', "quote"),
        ("a.csv", "", "is empty"),
        ("a.csv", "\n\n", "is empty"),
        ("a.jsonl", '{"a": 1}\n\n{"a": \n', "a.jsonl: record 2 is not valid JSON"),
        ("a.jsonl", '# note\n{"a": 1}\n', "a.jsonl: record 1 is not valid JSON"),
        ("a.parquet", CLEAN, "not a whole Parquet file"),
        ("a.dat", CLEAN, "--format"),
    ],
)
def test_a_broken_file_is_refused_with_its_cause(read, name, content, complaint):
    with pytest.raises(DataError, match=complaint):
        read(content, name)


@pytest.mark.parametrize(
    ("content", "rows"),
    [
        ("name,city\nAnn,Oslo\n#1,'s\n", [("Ann", "Oslo"), ("#1", "'s")]),
        ("zip,n\n01234,1\n12345,2\n", [("01234", 1), ("12345", 2)]),
        ("1,x\n2,y\n", [(1, "x"), (2, "y")]),
        ("a,b\n", []),
        ('a, b, c\nx, y, \nx, "y, z", 1\n, , \n', [("x", "y", None), ("x", "y, z", 1)]),
        ("a,b\nx, y\n", [("x", " y")]),
        ("a;b\n1.234;2,5\n", [(1234, 2.5)]),
        ('a,A\n"x\ny",1/13/24 1:05 PM\n', [("x\ny", datetime.fromisoformat("2024-01-13 13:05"))]),
    ],
)
def test_no_row_is_lost_and_no_value_changed(read, content, rows):
    assert read(content)[1] == rows


@pytest.mark.parametrize(
    "content",
    [
        "Ann,ann@example.com\nBo,bo@mail.example.org\n",
        "https://example.com/a\nhttps://example.com/b\n",
        "0b9e2f6c-8d1a-4c57-9e33-5a7d1c0f4b21,x\n7c1d9a40-2e6b-4f88-b1a5-93e0c6d27f14,y\n",
        "Ann,active\nBo,left\nCy,active\nDi,active\nEd,active\n",
    ],
)
def test_a_first_row_of_text_that_is_plainly_data_names_no_column(read, content):
    data, rows = read(content)
    assert (data.columns[0].path, len(rows)) == ("column1", content.count("\n"))


@pytest.mark.parametrize(
    ("content", "first"),
    [
        ("name,mail\nAnn,ann@example.com\n", "name"),
        ("item,ann@example.com\npens,few\n", "item"),
        ("name,type\nid,int\nname,text\ntype,text\n", "name"),
        ("name,city\nAnn,Oslo\n" * 5, "name"),
        ("name,,city\nAnn,,Oslo\nBo,,Rome\nCy,,Bern\nDi,x,Riga\n", "name"),
    ],
)
def test_a_header_is_one_even_if_its_column_holds_its_name_or_addresses(read, content, first):
    assert read(content)[0].columns[0].path == first


def test_a_type_fits_the_last_row_too_and_the_schema_is_the_same_for_all(read, monkeypatch):
    monkeypatch.setattr(files, "SCHEMA_ROWS", 600)
    data, rows = read("a,b\n" + "".join(f"{n},{n}\n" for n in range(700)) + "1.5,n/a\n")
    assert rows[-1] == (1.5, "n/a")
    assert "--null-text n/a" in data.notes[0].text
    assert "n/a" not in data.notes[0].plain
    with open_data(data.source, "schema") as brief:
        assert brief.fields == data.fields


def test_the_files_of_a_folder_are_matched_by_their_column_names(read):
    content = {
        "raw/k=1/a[1].csv.gz": gzip.compress(b"a,b\n1,x\n"),
        "raw/k=2/b.csv.bz2": bz2.compress(b"c;a\ny;2\n"),
        **dict.fromkeys(("raw/_SUCCESS", "raw/empty.csv"), ""),
        **dict.fromkeys(("raw/.hidden.csv", "raw/c.csv.tmp"), "a\n9\n"),
    }
    data, rows = read(content, "raw/")
    assert sorted(rows) == [(1, "x", None, "1"), (2, None, "y", "2")]
    assert "lack" in data.notes[0].text


def test_the_folder_that_spark_gives_a_null_key_is_read_as_null(read):
    content = {"raw/k=1/a.csv": "a\n1\n", "raw/k=__HIVE_DEFAULT_PARTITION__/a.csv": "a\n2\n"}
    assert sorted(read(content, "raw/")[1]) == [(1, "1"), (2, None)]


def test_a_database_that_is_used_again_keeps_nothing_of_the_last_reading(read):
    with open_scratch() as first:
        first.ask("CREATE TEMP TABLE data_1 AS SELECT 1")
        first.ask("SET memory_limit = '20MB'; SET threads = 1")
        first.ask("CREATE TEMP TABLE large AS SELECT md5(i::TEXT) FROM range(1000000) AS r(i)")
        assert os.path.exists(f"{first.folder}/spill")
    assert read(CLEAN)[1] == read(CLEAN)[1] == ROWS


def test_a_partition_is_read_alone_also_before_it_is_published(read):
    content = {"d/2024-01-01.csv": "a\n1\n", "d/2024-01-02.csv": "a\n2\n", "d/.new": "a\n3\n"}
    assert read(content, "d/{date}.csv")[1] == [(1,), (2,)]
    assert read({}, "d/{date}.csv", ("2024-01-02",))[1] == [(2,)]
    assert read({}, "d/{date}.csv", ("2024-01-02",), "d/.new")[1] == [(3,)]


def test_nested_fields_have_dotted_paths_in_json_and_parquet_alike(read, tmp_path):
    line = '{"user": {"id": 1}, "items": [{"sku": "x"}], "day": "13/01/2024", "no": null}\n'
    data, rows = read(line, "a.jsonl")
    assert [(each.path, each.type) for each in data.fields] == [
        *(("user", "STRUCT"), ("user.id", "BIGINT"), ("items", "STRUCT[]")),
        *(("items.sku", "VARCHAR"), ("day", "DATE"), ("no", "")),
    ]
    assert rows[0][1] == 1
    duckdb.execute(f"COPY (FROM '{tmp_path}/a.jsonl') TO '{tmp_path}/a.parquet'")
    assert [f.path for f in read({}, "a.parquet")[0].fields] == [f.path for f in data.fields]


def test_what_can_be_read_is_told_by_the_name():
    connections = {"dw": Connection("sqlite:///dw.db"), "named": Connection()}
    assert all(
        can_read(n, connections) for n in ("a.tsv.gz", "raw/", "s3://b/*.parquet", "db://dw/t")
    )
    assert not any(can_read(n, connections) for n in ("a.pdf", "db://named/t", "kafka://orders"))
