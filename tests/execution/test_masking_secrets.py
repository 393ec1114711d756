from hypothesis import given, settings
from hypothesis import strategies as st

from scheduler.execution.masking import Masker


def test_only_an_ending_that_could_begin_a_secret_is_held_back():
    masker = Masker(["hunter2"])
    assert masker.feed(b"a hunt!") == b"a hunt!"
    assert masker.feed(b" to hunt") == b" to "
    assert masker.feed(b"er2") == b"***"


def test_a_secret_that_begins_another_does_not_expose_its_rest():
    masker = Masker(["pass", "password"])
    assert masker.feed(b"pass") + masker.feed(b"word pass") + masker.flush() == b"*** ***"


def test_secrets_are_plain_text_and_blank_ones_mask_nothing():
    assert Masker(["a.c\n", "", " "]).mask(b"abc a.c") == b"abc ***"


@settings(deadline=None, max_examples=300)
@given(
    secrets=st.lists(st.text("ab", min_size=1, max_size=5), max_size=3),
    chunks=st.lists(st.text("abc", max_size=6).map(str.encode)),
)
def test_how_the_stream_is_cut_makes_no_difference(secrets, chunks):
    masker = Masker(secrets)
    streamed = b"".join(map(masker.feed, chunks)) + masker.flush()
    assert streamed == masker.mask(b"".join(chunks))
