"""Query histories, as databases export them and as people save them."""

import gzip
import json
from datetime import UTC, datetime

import pytest

from scheduler.core.errors import RefusedError
from scheduler.lineage.inputs import Problems
from scheduler.lineage.queries import rows, times
from scheduler.lineage.queries.intake import Intake
from scheduler.lineage.queries.spool import Spool
from tests.lineage.importing import Imports, csv_of, inputs

COPY = "INSERT INTO b\nSELECT \"x\", 'é;' -- both\nFROM a"
WHEN = "2021-03-14 05:06:07"
AT = datetime(2021, 3, 14, 5, 6, 7, tzinfo=UTC).timestamp()
CLEAN = csv_of((COPY, "Zoë", WHEN), lineterminator="\n")
RECORD = {"query": COPY, "user": "Zoë", "time": WHEN}


def taken(content, name="history.csv", **how):
    """The queries that would be read, and the intake."""
    with Spool() as spool:
        intake = Intake(spool, how.pop("dialect", None), **how)
        intake.take(*inputs({name: content}))
        return [(spool.text(n), q.user, q.at) for n, q, _ in spool.in_order()], intake


def errors(content, name="history.csv", **how):
    return [(each.line, each.error) for each in taken(content, name, **how)[1].problems.first]


@pytest.mark.parametrize(
    ("name", "content"),
    {
        "semicolons.csv": csv_of((COPY, "Zoë", WHEN), delimiter=";"),
        "tabs.tsv": csv_of((COPY, "Zoë", WHEN), delimiter="\t"),
        "bom.csv": CLEAN.encode("utf-8-sig"),
        "utf16.csv": CLEAN.encode("utf-16"),
        "crlf.csv": CLEAN.replace("\n", "\r\n"),
        "cr.csv": CLEAN.replace("\n", "\r"),
        "empty.csv": f"\n,,\n{CLEAN},,\n\n",
        "title.csv": f"Query\nExported on Monday, by Zoë\n\n{CLEAN}",
        "case.csv": csv_of((COPY, "Zoë", WHEN), header=("Query Text", " USER_NAME", "startTime")),
        "padded.csv": csv_of((f"{COPY}\0", "Zoë\0", WHEN)),
        "twice.csv": CLEAN + "query,user,time\n",
        "packed.csv.gz": gzip.compress(CLEAN.encode("utf-16")),
        "<stdin>": CLEAN,
        "lines.jsonl": f"\n{json.dumps(RECORD)}\r\n",
        "lines.log": json.dumps(RECORD),
        "array.json": json.dumps([RECORD], indent=1),
        "nested.jsonl": json.dumps(
            {"metadata": {"query": COPY}, "context": {"user": "Zoë"}, "createTime": AT * 1000}
        ),
    }.items(),
    ids=lambda value: str(value)[:12],
)
def test_a_history_reads_the_same_however_it_was_saved(name, content):
    queries, intake = taken(content, name)
    assert queries == [(COPY, "Zoë", AT)]
    assert intake.problems.count == 0


@pytest.mark.parametrize(
    ("header", "good", "bad"),
    [
        ("QUERY_TEXT USER_NAME START_TIME EXECUTION_STATUS", "SUCCESS", "FAILED_WITH_ERROR"),
        ("query user_email creation_time error_result.reason", "", "invalidQuery"),
        ("querytxt usename starttime aborted", "0", "1"),
        ("query user created state", "FINISHED", "FAILED"),
        ("statement_text executed_by start_time execution_status", "FINISHED", "CANCELED"),
        ("sql db_user start_time_utc query_state", "FINISHED", "EXCEPTION"),
    ],
)
def test_columns_are_found_under_their_usual_names_and_failures_left_out(header, good, bad):
    history = csv_of((COPY, "ann", WHEN, good), ("oops", "bob", WHEN, bad), header=header.split())
    queries, intake = taken(history)
    assert (queries, intake.failed) == ([(COPY, "ann", AT)], 1)


def test_redshift_has_its_text_beside_an_id_called_query_and_spells_line_breaks_out():
    history = csv_of((7, "-- daily\\nDELETE FROM a"), (8, "x" * 4000), header=("query", "querytxt"))
    queries, intake = taken(history, dialect="redshift")
    assert [text for text, _, _ in queries] == ["-- daily\nDELETE FROM a"]
    assert "cuts it off" in intake.problems.first[0].error


def test_columns_can_be_named_and_a_wrong_name_is_reported():
    history = csv_of((COPY, "ann", WHEN), header=("Abfrage", "Wer", "Wann"))
    named = {"text": "abfrage", "user": "Wer", "time": "Wann"}
    assert taken(history, named=named)[0] == [(COPY, "ann", AT)]
    assert "--text-column" in errors(history)[0][1]
    assert 'Did you mean "Wann"?' in errors(history, named=named | {"time": "Wan"})[0][1]
    assert "--text-column" in errors('{"Abfrage": "SELECT 1"}', "history.jsonl")[0][1]


def test_a_very_long_field_is_whole():
    text = f"INSERT INTO b SELECT '{'x' * 300_000}' FROM a"
    assert taken(csv_of((text, "ann", WHEN)))[0] == [(text, "ann", AT)]


def test_a_bad_row_is_reported_with_its_line_and_the_rest_are_taken():
    history = f'{CLEAN}SELECT a, b,ann,{WHEN}\nSELECT 1,ann,soon\n,ann,{WHEN}\n"SELECT 2,ann,'
    queries, intake = taken(history)
    assert [(p.line, p.error[:16]) for p in intake.problems.first] == [
        (5, "the row has 4 fi"),
        (6, '"soon" is not a '),
        (8, "the row, up to l"),
    ]
    assert (len(queries), intake.without_text) == (2, 1)
    assert "has 1 field," in errors(f"{CLEAN}Total")[0][1]
    lines = f'{{"query": \n[1]\n{"[" * 100_000}\n{json.dumps(RECORD)}'
    assert [line for line, _ in errors(lines, "a.jsonl")] == [1, 2, 3]


def test_a_file_that_is_cut_off_or_is_no_text_says_so():
    assert "cannot be read to its end" in errors(gzip.compress(CLEAN.encode())[:-9])[0][1]
    assert "not text" in errors(b"PAR1\x15\0\0\0")[0][1]
    assert "Save the file as UTF-8" in errors(CLEAN.encode("latin-1"))[0][1]


def test_text_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(rows, "MAX_SCRIPT_CHARACTERS", 1000)
    assert "header" in errors(b"x" * (rows.MAX_ROW_CHARS + 2))[0][1]
    assert "over the limit" in errors("SELECT 1;\n" * 200, "a.sql")[0][1]
    monkeypatch.setattr(rows, "MAX_ROW_CHARS", 500)
    assert errors(json.dumps([RECORD] * 100), "one line.json") == []


@pytest.mark.parametrize(
    "text",
    [
        *("2021-03-14T05:06:07Z", "2021-03-13 21:06:07.000 -0800", "2021-03-14 05:06:07 UTC"),
        *("2021-03-14 14:06:07.000 Asia/Seoul", "2021/03/14 05:06:07", "14.03.2021 05:06:07"),
        *("3/14/2021 5:06:07 AM", "Sun, 14 Mar 2021 05:06:07 GMT", "20210314050607"),
        *("1615698367", "1615698367000", "1615698367000000", "1.615698367E9"),
    ],
)
def test_times_are_read_as_they_are_spelled(text):
    assert times.seconds(text, UTC, None) == AT


@pytest.mark.parametrize("text", ["12.5", "44269", "05:06", "March 2021", "2021-03-14 05:06 CST"])
def test_what_is_no_whole_time_is_not_guessed_at(text):
    with pytest.raises(RefusedError, match="is not a time"):
        times.seconds(text, UTC, None)


def test_a_date_with_two_readings_stops_the_import_until_its_order_is_given(tmp_path):
    imports = Imports(tmp_path)
    history = csv_of((COPY, "ann", "13/02/2021"), (COPY, "bob", "01/03/2021"))
    with pytest.raises(RefusedError, match=r'history.csv:5: "01/03/2021" .* --dates day-first'):
        imports.queries(history)
    assert imports.edges() == set()
    imports.queries(history, dates="day-first", timezone="Asia/Seoul")
    assert imports.owners() == {"b": "ann"}
    assert imports.since()["a > b"] == datetime(2021, 2, 12, 15, tzinfo=UTC).timestamp()


def test_problems_are_grouped_and_bounded():
    problems = Problems()
    for line in range(1500):
        problems.add("a.csv", line, f'"{line}x" is not a time')
    problems.add("a.csv", 1, "another")
    assert (problems.count, len(problems.first)) == (1501, 1000)
    assert [group.count for group in problems.groups] == [1500, 1]
