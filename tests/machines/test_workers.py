"""Commands on workers, with a real PostgreSQL and a real Redis."""

import pytest

pytestmark = pytest.mark.parametrize("store_kind", ["postgresql"], indirect=True)


@pytest.fixture
def project(project, redis_server):
    project.env["SCHED_BROKER_URL"] = redis_server.url
    return project


def test_a_run_waits_for_a_worker(project):
    project.write("raw", "1")
    project.define({"copy": {"command": "cp raw out", "inputs": "raw", "outputs": "out"}})
    project.up()
    project.until(lambda: "no worker serves" in project.sched("why", "copy").stdout)
    project.worker()
    project.until_reads("out", "1")
