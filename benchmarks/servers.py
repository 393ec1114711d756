"""The tests' own servers, on loopback."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Literal

from benchmarks.tools import BenchmarkError


@contextmanager
def server(kind: Literal["Postgres", "Redis"], **options: bool) -> Iterator[Any]:
    import pytest

    from tests import servers

    try:
        with getattr(servers, kind)(**options) as started:
            yield started
    except (pytest.skip.Exception, pytest.fail.Exception) as error:
        raise BenchmarkError(str(error)) from None
