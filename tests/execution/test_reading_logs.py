from random import Random
from types import SimpleNamespace

import pytest

from scheduler.execution.logs.files import LogFiles
from scheduler.execution.logs.lines import (
    BLOCK_BYTES,
    PART_BYTES,
    line_start,
    lines_after,
    lines_before,
)
from scheduler.execution.logs.marks import MOST_READ_BYTES, marks_of
from scheduler.execution.logs.reader import Log
from scheduler.execution.logs.search import Errors, Text, find_line
from scheduler.execution.logs.text import level_of, style_after, suspects
from scheduler.execution.logs.view import LogView
from scheduler.execution.logs.writer import LogWriter
from tests.execution.workbench import timed_lines


@pytest.fixture
def log(tmp_path):
    return Log(tmp_path, 1)


@pytest.fixture
def write(tmp_path, monkeypatch):
    """The first call sets the size limit."""
    writers = []

    def written(data, at=0.0, limit_bytes=1 << 26):
        monkeypatch.setattr(
            "scheduler.execution.logs.writer.time", SimpleNamespace(time=lambda: at)
        )
        if not writers:
            writers.append(LogWriter(LogFiles(str(tmp_path), 1), limit_bytes))
        writers[0].write(data.encode() if isinstance(data, str) else data)

    yield written
    for writer in writers:
        writer.close()


@pytest.fixture
def bytes_read(monkeypatch):
    sizes, read = [], LogView.read

    def counted(view, start, end):
        sizes.append(end - start)
        return read(view, start, end)

    monkeypatch.setattr(LogView, "read", counted)
    return sizes


def found(view, wanted, offset=0, backwards=False):
    while (result := find_line(view, wanted, offset, backwards=backwards)).resume is not None:
        offset = result.resume
    return result.offset


@pytest.mark.parametrize("seed", range(8))
def test_every_reader_finds_the_same_lines_whichever_way_it_goes(log, write, seed):
    random = Random(seed)
    words = ["a", "한", "\x1b[31m", "\r50%", " ", "😀"]
    for _ in range(60):
        some = random.sample(words, random.randint(1, 3))
        length = random.choice([0, 5, 100, 1500, 9000])
        write("".join(random.choices(some, k=length)) + "\r\n", limit_bytes=200_000 << seed % 3)
    write("no newline")
    with log.view() as view:
        lines = list(lines_after(view, 0))
        assert lines == list(lines_before(view, view.end))[::-1]
        assert [line.start for line in lines] == [0, *(line.end for line in lines[:-1])]
        for line in (line for line in lines if not line.is_gap):
            assert line.data == view.read(line.start, line.end)
            assert len(line.data) < 2.2 * PART_BYTES
            assert line_start(view, line.start) == line_start(view, line.end - 1) == line.start


@pytest.mark.parametrize("unit", ["한", "😀", "\x1b[1;31mx", "\r 45% |████    |"])
def test_a_long_line_is_not_cut_inside_a_character_a_code_or_a_drawing(log, write, unit):
    write(unit * 30_000)
    with log.view() as view:
        assert {line.data.decode().replace(unit, "") for line in lines_after(view, 0)} == {""}


def test_the_middle_of_an_endless_line_is_reached_without_reading_it_all(log, write, bytes_read):
    write(b"x" * 20_000_000)
    with log.view() as view:
        line = next(lines_before(view, line_start(view, 10_000_000)))
    assert 10_000_000 - line.start <= 2 * PART_BYTES
    assert sum(bytes_read) < 4 * BLOCK_BYTES


def test_the_last_lines_are_read_from_the_end(log, write, bytes_read):
    write("filler\n" * 1_000_000 + "x" * 20_000 + "\n\nlast")
    lines = [line for _, line in timed_lines(log, last=3)]
    assert lines == [b"x" * 20_000 + b"\n", b"\n", b"last"]
    assert sum(bytes_read) < 4 * BLOCK_BYTES


def test_a_follower_of_the_last_lines_gets_an_unfinished_one_whole(log, write):
    write("old\nbegun")
    additions = ["", " and ended\nnew\n"]

    def write_more():
        write(additions.pop(0))
        return bool(additions)

    assert [line for _, line in timed_lines(log, write_more, last=1)] == [
        b"begun and ended\n",
        b"new\n",
    ]


def test_a_view_can_be_read_after_its_segments_have_rotated_away(log, write):
    write("early\n" * 200, limit_bytes=800)
    with log.view() as view:
        write("later\n" * 200)
        assert next(lines_before(view, view.end)).data == b"early\n"


def test_a_search_ignores_case_and_colour(log, write):
    lines = ["plain\n", "\x1b[1mNee\x1b[0;31mdle\x1b[m\n", "ÉCOLE 한글\n", "31m a.c\n", "needle"]
    write("".join(lines))
    starts = [len("".join(lines[:i]).encode()) for i in range(5)]
    with log.view() as view:
        for text, line in {"NEEDLE": 1, "école": 2, "한글": 2, "31m": 3, "a.c": 3}.items():
            assert found(view, Text(text)) == starts[line]
        assert found(view, Text("p.ain")) is None
        assert found(view, Text("needle"), starts[1] + 1) == starts[4]
        assert found(view, Text("needle"), starts[4] + 1) is None
        assert found(view, Text("needle"), starts[4], backwards=True) == starts[1]
        assert found(view, Text("needle"), 10**9, backwards=True) == starts[4]
        assert found(view, Errors()) == starts[1]


@pytest.mark.parametrize("backwards", [False, True])
def test_a_search_that_runs_out_of_time_goes_on_where_it_stopped(
    log, write, monkeypatch, backwards
):
    monkeypatch.setattr("scheduler.execution.logs.search.LONGEST_SEARCH_S", -1)
    place = 3 * BLOCK_BYTES - 3  # across the cut of a part, and of a block
    write("x" * place + "needle" + "x" * 400_000)
    with log.view() as view:
        start = view.end if backwards else 0
        assert find_line(view, Text("needle"), start, backwards=backwards).resume is not None
        assert found(view, Text("needle"), start, backwards) == line_start(view, place)


@pytest.mark.parametrize(
    ("level", "line"),
    [
        ("error", "Traceback (most recent call last):"),
        ("error", "ValueError: no"),
        ("error", 'psycopg.errors.UndefinedColumn: column "a"'),
        ("error", "Catalog Error: no table"),
        ("error", "Caused by: java.io.IOException: gone"),
        ("error", "2027-01-02 10:00:00 ERROR load: WARN ignored"),
        ("error", '{"level":"fatal","msg":"x"}'),
        ("error", "[error] refused"),
        ("error", "panic: nil map"),
        ("error", "main.c:3:1: error: expected ;"),
        ("error", "bash: line 1: psqll: command not found"),
        ("error", "cat: a.csv: No such file or directory"),
        ("error", "\x1b[1;31mit broke\x1b[0m"),
        ("warning", "\x1b[31mWARN\x1b[0m slow"),
        ("warning", "a.py:3: DeprecationWarning: old"),
        ("warning", "warning: unused"),
        ("info", "finished with 0 errors and 0 warnings"),
        ("info", "errors: 0"),
        ("info", "Error: 0"),
        ("info", "No Error"),
        ("info", "PASS=4 WARN=0 ERROR=0 FAILED=0"),
        ("info", "INFO retrying after ERROR"),
        ("info", "wrote logs/ERROR.csv and error_rates.csv"),
        ("info", "\x1b[38;5;31mblue\x1b[0m \x1b[38;2;1;2;31mdark"),
        ("info", "ERROR at first\rfine in the end"),
    ],
)
def test_a_line_is_as_serious_as_a_reader_would_think(level, line):
    assert level_of(line.encode()) == level
    assert level == "info" or list(suspects(line.encode(), level))


def test_a_colour_lasts_until_it_is_reset():
    assert style_after(b"\x1b[32ma\x1b[0m\x1b[1mb\n\x1b[2K\x1b[36mc\n") == "\x1b[1m\x1b[36m"
    assert style_after(b"\x1b[32ma\x1b[m\n") == ""


def test_each_mark_has_the_most_telling_line_of_its_time(log, write):
    write("\n\x1b[1mstarting\x1b[0m\nreading\n", at=0)
    write("0 errors\nWARN slow\nunfin", at=45)
    write("ished\nWARN again\nTraceback (most recent call last):\n  x\nKeyError: 'id'\n", at=100)
    with log.view() as view:
        marks = marks_of(view, 10)
        assert [(mark.at, mark.lines, mark.level, mark.text) for mark in marks] == [
            (0, 3, "info", "starting"),
            (45, 3, "warning", "WARN slow"),
            (100, 4, "error", "KeyError: 'id'"),
        ]
        assert view.read(marks[2].offset, view.end) == b"KeyError: 'id'\n"
        assert [mark.text for mark in marks_of(view, 1)] == ["KeyError: 'id'"]


def test_the_marks_of_a_huge_log_are_from_a_sample(log, write, bytes_read):
    for second in range(20):
        write("123456789\n" * 100_000, at=second, limit_bytes=17_000_000)
    write("FATAL full\n", at=19.5)
    with log.view() as view:
        marks = marks_of(view, 5)
    assert (marks[-1].text, marks[-1].sampled) == ("FATAL full", True)
    assert marks[0].lines == pytest.approx(400_000, rel=0.01)
    assert sum(bytes_read) < 1.1 * MOST_READ_BYTES
