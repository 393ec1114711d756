"""Surveys and fingerprints of files, folders and globs."""

import os

import pytest
from msgspec.structs import replace

from scheduler.core.names import parse
from scheduler.datasets import files


@pytest.fixture
def look(tmp_path):
    def look(text, known=None, by_time=False, **how):
        survey = files.survey(parse(text, str(tmp_path)), known or {}, **how)
        return files.sight(survey, by_time).changes

    return look


@pytest.fixture
def write(tmp_path):
    def write(*paths, content="x"):
        for path in paths:
            (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / path).write_text(content)

    return write


@pytest.mark.parametrize(
    ("text", "members"),
    [
        ("in/", ["[x].txt", "a.csv", "sub/b.csv"]),
        ("in/*.csv", ["a.csv"]),
        ("in/**/*.csv", ["a.csv", "sub/b.csv"]),
        ("in/[x].*", ["[x].txt"]),
        ("in/*.part", ["c.csv.part"]),
        ("in/.d.csv", [""]),
        ("nowhere/", []),
    ],
)
def test_hidden_and_temporary_files_belong_only_to_names_that_spell_them_out(
    look, write, text, members
):
    write("in/a.csv", "in/sub/b.csv", "in/[x].txt")
    write("in/c.csv.part", "in/.d.csv", "in/e~", "in/_temporary/f.csv")
    assert sorted(look(text)) == members


def test_a_file_is_read_again_only_if_its_stat_differs_or_was_too_fresh(look, write):
    write("a")
    member = look("a")[""]
    assert look("a", {"": replace(member, trusted=True)}) == {}
    assert look("a", {"": replace(member, trusted=False)})[""].digest == member.digest


@pytest.mark.parametrize("size", [1, files.SMALL_FILE_BYTES + 1])
def test_an_edit_that_keeps_size_and_time_is_still_seen(look, write, tmp_path, size):
    write("a", content="x" * size)
    os.utime(tmp_path / "a", (1, 1))
    before = look("a")
    write("a", content="y" * size)
    os.utime(tmp_path / "a", (1, 1))
    assert look("a", before)[""].digest != before[""].digest


def test_touching_changes_only_the_fingerprint_by_time(look, write, tmp_path):
    write("a")
    content, time = look("a")[""], look("a", by_time=True)[""]
    os.utime(tmp_path / "a", (1, 1))
    assert look("a")[""].digest == content.digest
    assert look("a", by_time=True)[""].digest != time.digest


def test_a_look_within_a_folder_that_has_gone_reports_only_its_files(look, write, tmp_path):
    write("in/a", "in/sub/b", "in/subway")
    known = look("in/")
    os.rename(tmp_path / "in/sub", tmp_path / "away")
    write("in/a", content="edited")
    assert look("in/", known, within=["sub"]) == {"sub/b": None}


def test_pipes_dangling_links_and_links_back_up_are_no_members(look, write, tmp_path):
    write("in/a", "in/sub/b")
    os.mkfifo(tmp_path / "in/pipe")
    (tmp_path / "in/dangling").symlink_to("nothing")
    (tmp_path / "in/self").symlink_to(".")
    (tmp_path / "in/sub/up").symlink_to("..")
    assert sorted(look("in/")) == ["a", "sub/b"]
    assert look("in/", within=["pipe", "dangling", "self", "sub/up"]) == {}
