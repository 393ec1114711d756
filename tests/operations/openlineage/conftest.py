import pytest

from tests.operations.openlineage.stories import Receiver


@pytest.fixture
def receiver(tmp_path):
    made = Receiver(tmp_path.resolve() / "workspace")
    yield made
    made.workspace.store.close()
