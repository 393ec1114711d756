import pytest

from scheduler.store.pruning import broom

pytest.register_assert_rewrite("tests.operations.pruning.twins")


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    """So that a short history has many pages, and no test waits for a pass to rest."""
    monkeypatch.setattr(broom, "BATCH", 16)
    monkeypatch.setattr(broom, "_REST_FACTOR", 0)
