import pytest

from scheduler.core.definitions import Job
from scheduler.core.graph import Graph, UnsoundError, names_in


def job(reads="", writes="", **fields):
    return Job(command="x", inputs=tuple(reads.split()), outputs=tuple(writes.split()), **fields)


def graph(**jobs):
    made = Graph(jobs, names_in(jobs.values(), (), "/work"), {})
    made.check("/work")
    return made


@pytest.mark.parametrize(
    ("output", "read"),
    [("o/a", "o/a"), ("o/", "o/a"), ("o/a", "o/"), ("o/a.csv", "o/*.csv"), ("k://a", "k://a")],
)
def test_an_output_feeds_what_it_equals_contains_lies_within_or_matches(output, read):
    made = graph(reader=job(read), other=job("p/a"), writer=job("", output))
    assert made.upstream == {"reader": {"writer": None}, "other": {}, "writer": {}}
    assert made.order.index("writer") < made.order.index("reader")


def test_a_cycle_is_refused_with_its_path_even_through_uses():
    with pytest.raises(UnsoundError, match="a -> x -> b -> y -> c -> z -> a"):
        graph(a=job("", "x", uses=("z",)), b=job("x", "y"), c=job("y", "z"))


def test_a_file_has_one_writer_but_a_folder_or_uri_may_have_several():
    with pytest.raises(UnsoundError, match='"a" and "b" both write o/f'):
        graph(a=job("", "o/f"), b=job("", "o/f"))
    made = graph(a=job("", "o/ k://t"), b=job("", "o/ k://t"), c=job("o/ k://t"))
    assert list(made.upstream["c"]) == ["a", "b"]


def test_jobs_that_read_what_they_write_form_no_cycle():
    made = graph(a=job("k://t", "k://t"), b=job("k://t", "k://t"))
    assert made.rewrites("a", "k://t")
    assert made.upstream == {"a": {}, "b": {}}


def test_a_folder_that_holds_a_jobs_own_output_still_brings_it_the_files_of_others():
    made = graph(index=job("o/", "o/index"), page=job("", "o/page"))
    assert not made.rewrites("index", "o/")
    assert list(made.upstream["index"]) == ["page"]


@pytest.mark.parametrize(
    ("outputs", "said"),
    [
        ("k://t", "only a file or a folder"),
        ("./", "replace the workspace"),
        ("o/", 'drop what "other" writes'),
        ("p/ p/f", "lies inside"),
    ],
)
def test_an_atomic_output_must_be_the_jobs_own_to_replace(outputs, said):
    with pytest.raises(UnsoundError, match=said):
        graph(a=job("", outputs, atomic=True), other=job("", "o/f"))


def test_a_chain_may_be_longer_than_the_stack_is_deep():
    jobs = {f"j{i}": job(f"f{i}", f"f{i + 1}") for i in reversed(range(2000))}
    assert graph(**jobs).order == list(reversed(jobs))
