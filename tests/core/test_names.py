from fnmatch import fnmatchcase
from functools import cache
from itertools import product, takewhile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scheduler.core.errors import RefusedError
from scheduler.core.names import Kind, canonical, escape, parse
from scheduler.core.trie import Trie

ROOT = "/work"
seeded = settings(derandomize=True, database=None, deadline=None, max_examples=200)

segments = st.sampled_from(["a", "b", "ab", "*", "a*", "*b", "**"])
patterns = st.builds(
    lambda parts, end: "/".join(parts) + end,
    st.lists(segments, min_size=1, max_size=3),
    st.sampled_from(["", "/"]),
)
#: Deep enough to hold a path that any two of the patterns share, if they share one.
PATHS = [path for depth in range(1, 6) for path in product(["a", "b", "ab"], repeat=depth)]


def name(text):
    return parse(canonical(text, ROOT, ROOT), ROOT)


def matches(parts, path):
    if not parts:
        return not path
    if parts[0] == "**":
        return any(matches(parts[1:], path[skipped:]) for skipped in range(len(path) + 1))
    return bool(path) and fnmatchcase(path[0], parts[0]) and matches(parts[1:], path[1:])


@cache
def paths_of(text):
    last = text.rpartition("/")[2]
    may_be_folder = not last or "*" in last
    parts = [*text.rstrip("/").split("/"), *["**"] * may_be_folder]
    return {path for path in PATHS if matches(parts, path)}


def is_within(inner, outer):
    """Whether `outer` matches a folder that `inner` spells out, which proves it a folder."""
    plain = tuple(takewhile(lambda part: "*" not in part, inner.rstrip("/").split("/")))
    return any(plain[:depth] in paths_of(outer) for depth in range(1, len(plain) + 1))


@pytest.mark.parametrize(
    ("written", "stored", "kind"),
    [
        ("a.csv", "etl/a.csv", Kind.FILE),
        ("./x/..//a.csv", "etl/a.csv", Kind.FILE),
        ("file:///work/a.csv", "a.csv", Kind.FILE),
        ("../../workshop/a", "/workshop/a", Kind.FILE),
        ("a[1]?{{x}}{*}", "etl/a[1]?{{x}}{*}", Kind.FILE),
        ("..", "./", Kind.FOLDER),
        ("raw/**", "etl/raw/", Kind.FOLDER),
        ("/work/raw/*.csv", "raw/*.csv", Kind.GLOB),
        ("KAFKA://orders//eu", "kafka://orders/eu", Kind.URI),
    ],
)
def test_each_dataset_has_one_spelling(written, stored, kind):
    assert canonical(written, ROOT, "/work/etl") == stored
    assert parse(stored, ROOT).kind is kind


@pytest.mark.parametrize("text", ["", " ", "a\nb", "a{", "kafka://", "file://host/a", "a" * 5000])
def test_what_cannot_name_a_dataset_is_refused(text):
    with pytest.raises(RefusedError):
        name(text)


@pytest.mark.parametrize(
    ("one", "other", "shared"),
    [
        ("raw/", "raw/a/b.csv", True),
        ("raw/", "raw2/a.csv", False),
        ("raw/*.csv", "raw/a.json", False),
        ("raw/*.csv", "raw/a*", True),
        ("raw/*.csv", "raw/deep/a.csv", False),
        ("raw/**/*.csv", "raw/deep/a.csv", True),
        ("raw/[ab].csv", "raw/a.csv", False),
        ("kafka://orders", "kafka://orders/eu", True),
        ("kafka://orders", "s3://orders", False),
    ],
)
def test_names_overlap_where_they_share_data(one, other, shared):
    assert name(one).overlaps(name(other)) is shared


@seeded
@given(patterns, patterns)
def test_overlap_is_symmetric(one, other):
    assert name(one).overlaps(name(other)) == name(other).overlaps(name(one))


@seeded
@given(patterns, patterns)
def test_overlap_agrees_with_trying_every_path(one, other):
    shared = bool(paths_of(one) & paths_of(other))
    nested = is_within(one, other) or is_within(other, one)
    assert name(one).overlaps(name(other)) == (shared or nested)


@seeded
@given(st.lists(patterns, max_size=10), patterns)
def test_the_trie_finds_what_comparing_each_pair_finds(texts, wanted):
    trie, known = Trie(), set(map(name, texts))
    for each in known:
        trie.add(each, each)
    assert set(trie.overlapping(name(wanted))) == set(filter(name(wanted).overlaps, known))


def test_the_trie_tells_patterns_apart_by_their_ends_and_by_what_follows_a_key():
    leaves = ["a", "ab", "ab.c", "a*", "ab*", "*.c", "*b.c", "a*c", "{date}", "a{date}.c", "{k}{j}"]
    texts = [*leaves, "a2027-01-04.c", "2027-01-04", *map("/".join, product(leaves[3:9], "ab"))]
    names, trie = [parse(text, "/work") for text in texts], Trie()
    for count, added in enumerate(names, 1):
        trie.add(added, added.text)
        for name in names:
            expected = {other.text for other in names[:count] if name.overlaps(other)}
            assert set(trie.overlapping(name)) == expected


@seeded
@given(st.lists(st.sampled_from(["a", "work", "/", "/", ".", "..", "*", "**", "{{"]), min_size=1))
def test_a_canonical_name_is_its_own_canonical_name(pieces):
    once = canonical("".join(pieces), ROOT, "/work/etl")
    assert canonical(once, ROOT, ROOT) == once


@seeded
@given(st.text("a*{}[]?$ 한", min_size=1))
def test_an_escaped_file_name_is_never_a_pattern(leaf):
    found = name(f"raw/{escape(leaf)}")
    assert (found.kind, found.base_path) == (Kind.FILE, f"/work/raw/{leaf}")
