"""Runs of other schedulers, in a browser."""

from datetime import UTC, datetime

from playwright.sync_api import expect

from tests.operations.openlineage.stories import event
from tests.served import Served

MARKUP = "<img src=x onerror=alert(1)>"


def test_an_external_run_appears_live_and_can_be_selected_and_filtered(project, visit):
    def report(kind, **facets):
        told = event(kind, "one", 0, [MARKUP], job=MARKUP, **facets)
        served.post("lineage", **told | {"eventTime": datetime.now(UTC).isoformat()})

    project.define({"own": {"command": "true"}})
    served = Served(project)
    page = visit(served)
    lanes = page.locator(".lane-job .name")
    expect(lanes).to_have_text(["own"])
    expect(page.get_by_role("button", name="Run by")).to_be_hidden()
    report("START")
    expect(lanes).to_have_text(["own", MARKUP])
    expect(page.locator(".lane-external")).to_have_count(1)

    page.get_by_role("button", name="Run by").click()
    page.get_by_role("checkbox", name="external").check()
    expect(lanes).to_have_text([MARKUP])

    page.goto("/?run=x1")
    panel = page.get_by_role("complementary", name="Selected run")
    expect(panel).to_contain_text("running")
    report("FAIL", errorMessage={"message": f"no luck {MARKUP}"})
    expect(panel).to_contain_text(f"no luck {MARKUP}")
    expect(panel.get_by_role("button", name="Rerun")).to_have_count(0)
    panel.get_by_role("heading").get_by_role("link").click()
    expect(page.locator("h1")).to_contain_text(MARKUP)
    page.locator(".subject-heading").get_by_role("link", name="Timeline").click()
    expect(lanes).to_have_text([MARKUP])
