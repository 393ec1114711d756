import errno
import os
import re
from types import SimpleNamespace

import pytest

from scheduler.execution.logs.files import LogFiles
from scheduler.execution.logs.reader import LINE_LIMIT_BYTES, TAIL_LIMIT_BYTES, Log, chunks_of
from scheduler.execution.logs.writer import LogWriter
from tests.execution.workbench import parts_of, timed_lines

RUN_ID = 1234
NUMBERS = b"".join(b"%04d\n" % number for number in range(1000))


@pytest.fixture
def log(tmp_path):
    return Log(tmp_path, RUN_ID)


@pytest.fixture
def new_writer(tmp_path):
    writers = []

    def make(limit_bytes=1 << 24):
        writers.append(LogWriter(LogFiles(str(tmp_path), RUN_ID), limit_bytes))
        return writers[-1]

    yield make
    for writer in writers:
        writer.close()


def whole(log):
    return b"".join(log.chunks())


def write_in_chunks(writer, data, size):
    for start in range(0, len(data), size):
        writer.write(data[start : start + size])


def test_a_run_without_output_has_an_empty_log(log):
    assert (whole(log), list(timed_lines(log)), log.tail(5)) == (b"", [], [])


@pytest.mark.parametrize("chunk_bytes", [7, 5000])
def test_output_that_just_fits_is_kept_whole(log, new_writer, chunk_bytes):
    write_in_chunks(new_writer(5000), NUMBERS, chunk_bytes)
    assert whole(log) == NUMBERS


@pytest.mark.parametrize("chunk_bytes", [7, 300, 5000])
def test_too_much_output_keeps_head_and_tail_and_counts_the_rest(log, new_writer, chunk_bytes):
    write_in_chunks(new_writer(800), NUMBERS, chunk_bytes)
    head, count, tail = re.split(rb"\[sched: ([\d,]+) bytes left out\]\n", whole(log))
    assert head == NUMBERS[:400]
    assert 300 <= len(tail) <= 400
    assert tail == NUMBERS[400 + int(count.replace(b",", b"")) :]
    assert log.tail(2) == ["0998", "0999"]


def test_a_follower_that_keeps_up_misses_nothing_across_rotations(log, new_writer):
    writer = new_writer(800)
    chunks = [NUMBERS[start : start + 70] for start in range(0, len(NUMBERS), 70)]

    def write_more():
        writer.write(chunks.pop(0))
        return bool(chunks)

    assert b"".join(chunks_of(parts_of(log, write_more))) == NUMBERS


def test_a_slow_reader_of_a_growing_log_comes_to_an_end(log, new_writer):
    writer = new_writer(800)
    writer.write(NUMBERS)
    for count, _ in enumerate(log.chunks()):
        assert count < 20
        writer.write(NUMBERS[:100])


def test_what_a_full_disk_refused_is_shown_as_left_out(log, new_writer, monkeypatch):
    def refuse(_fd, _data):
        raise OSError(errno.ENOSPC, "No space left on device")

    writer = new_writer()
    writer.write(b"before")
    with monkeypatch.context() as full_disk:
        full_disk.setattr(os, "write", refuse)
        writer.write(b"12345")
        writer.write(b"678")
    writer.write(b"after\n")
    assert whole(log) == b"before\n[sched: 8 bytes left out]\nafter\n"


def test_each_line_has_the_time_at_which_it_began(log, new_writer, monkeypatch):
    writer = new_writer()
    for now, data in [(10.0, b"a\n"), (10.01, b"b\nc"), (20.0, b"d\ne\n"), (30.0, b"f")]:
        monkeypatch.setattr(
            "scheduler.execution.logs.writer.time", SimpleNamespace(time=lambda now=now: now)
        )
        writer.write(data)
    expected = [(10.0, b"a\n"), (10.0, b"b\n"), (10.0, b"cd\n"), (20.0, b"e\n"), (30.0, b"f")]
    assert list(timed_lines(log)) == expected


def test_a_single_burst_is_dated_by_its_file(log, new_writer, tmp_path, monkeypatch):
    monkeypatch.setattr("scheduler.execution.logs.writer.NOTE_INTERVAL_S", 3600)
    new_writer().write(b"once\n")
    (file,) = (tmp_path / "logs/1").iterdir()
    assert list(timed_lines(log)) == [(file.stat().st_mtime, b"once\n")]


def test_an_endless_line_is_read_in_bounded_parts(log, new_writer):
    new_writer().write(b"x" * 3_000_000)
    sizes = [len(line) for _, line in timed_lines(log)]
    assert sum(sizes) == 3_000_000
    assert max(sizes) < 2 * LINE_LIMIT_BYTES
    (last,) = log.tail(1)
    assert TAIL_LIMIT_BYTES // 2 < len(last) <= TAIL_LIMIT_BYTES


def test_the_tail_is_whole_lines_of_text(log, new_writer):
    new_writer().write(b"filler\n" * 100_000 + b"caf\xe9\r\n\nlast")
    assert log.tail(3) == ["caf\ufffd", "", "last"]
    assert log.tail(1_000_000)[0] == "filler"
    assert log.tail(0) == []


def test_a_run_that_begins_again_replaces_its_log(log, new_writer):
    new_writer(800).write(NUMBERS)
    new_writer(800).write(b"again\n")
    assert whole(log) == b"again\n"
