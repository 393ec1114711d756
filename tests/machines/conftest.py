import pytest

from tests.machines.cluster import Cluster


@pytest.fixture
def cluster(project, redis_server):
    return Cluster(project, redis_server)
