import pytest

from scheduler.store.pruning import pruner

pytest.register_assert_rewrite("tests.operations.pruning.twins")


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    """So that a short history has many pages, and no test waits for a pass to rest."""
    monkeypatch.setattr(pruner, "BATCH", 16)
    monkeypatch.setattr(pruner, "_REST_FACTOR", 0)
