import pytest
from playwright.sync_api import expect

from tests.machines.cluster import Cluster
from tests.project import gate
from tests.served import Served


@pytest.mark.parametrize("store_kind", ["postgresql"], indirect=True)
def test_a_run_leads_to_its_worker_and_to_the_queue_that_has_none(project, redis_server, visit):
    Cluster(project, redis_server)
    project.write("raw", "1")
    project.define(
        {
            "load": {"command": gate("load"), "inputs": "raw"},
            "train": {"command": "true", "inputs": "raw", "queue": "gpu"},
        }
    )
    served = Served(project)
    worker = project.worker("-j", "8")
    project.reach("load")
    page = visit(served, f"/run?id={served.get('runs')[0]['id']}", role="viewer")
    page.set_viewport_size({"width": 360, "height": 800})
    page.get_by_role("link", name=worker.name).click()
    expect(page.locator("nav [aria-current]", has_text="Workers")).to_be_in_viewport(ratio=0.9)
    expect(page.get_by_role("row", name=worker.name)).to_contain_text("1 / 8")
    expect(page.get_by_role("row", name="gpu")).to_contain_text("sched worker --queue gpu")
    metrics = served.send("GET", "/metrics").content.decode()
    assert f'sched_worker_slots_in_use{{worker="{worker.name}"}} 1' in metrics
    assert 'sched_queue_workers{queue="gpu"} 0' in metrics

    worker.terminate()
    expect(page.get_by_role("row", name=worker.name)).to_contain_text("draining")
