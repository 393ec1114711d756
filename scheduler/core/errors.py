"""The errors that users are meant to see."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches


class RefusedError(Exception):
    """The request is wrong and nothing was changed. The text gives place, cause and remedy."""


class NotFoundError(RefusedError):
    """What the request names does not exist."""


class ForbiddenError(RefusedError):
    """The caller's role does not allow it."""


class LostTouchError(RefusedError):
    """A server stopped answering. Unlike with the others, something may have been changed."""


class StoreError(RefusedError):
    """The request may be right, but the store cannot be read or written."""


@contextmanager
def at(place: str) -> Iterator[None]:
    """Put `place` in front of a refusal raised inside."""
    try:
        yield
    except RefusedError as error:
        raise RefusedError(f"{place}: {error}") from None


@contextmanager
def exiting_on_trouble() -> Iterator[None]:
    """For a child process: a refusal or a full disk ends it with one line, and is no crash."""
    try:
        yield
    except RefusedError as error:
        raise SystemExit(str(error)) from None
    except OSError as error:
        raise SystemExit(with_remedy(error)) from None


def with_remedy(error: OSError) -> str:
    place = f"{error.filename}: " if error.filename else ""
    return f"{place}{error.strerror or error}. Check the path, its rights and its disk."


def nearest(word: str, known: Iterable[str], otherwise: str) -> str:
    """Suggest the known word that `word` was probably meant to be, or else say `otherwise`."""
    by_folded = {candidate.casefold(): candidate for candidate in known}
    matches = get_close_matches(word.casefold(), by_folded, n=1)
    return f'Did you mean "{by_folded[matches[0]]}"?' if matches else otherwise
