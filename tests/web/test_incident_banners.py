"""Opening and resolving an incident from the pages."""

from playwright.sync_api import expect

from tests.engine.stage import step
from tests.served import Served

MESSAGE = "<b>Doubled</b>"


def test_an_incident_shows_below_its_dataset_until_it_is_resolved(project, visit):
    project.write("raw", "1")
    project.define({"clean": step("raw", "clean"), "report": step("clean", "report")})
    served = Served(project)
    viewer = visit(served, "/job?name=report", role="viewer")
    page = visit(served, "/dataset?name=raw", role="operator")
    page.get_by_role("button", name="Open incident").click()
    dialog = page.get_by_role("dialog")
    dialog.get_by_label("What is wrong").fill(MESSAGE)
    dialog.get_by_label("Block its descendants").check()
    dialog.get_by_role("button", name="Open incident").click()

    banner = viewer.get_by_role("region", name="Incident 1")
    expect(banner).to_contain_text(f"Incident 1 upstream, on raw{MESSAGE}")
    expect(banner.get_by_role("button")).to_have_count(0)
    expect(viewer.locator(".subject-heading .badge")).to_have_text("blocked")

    page.get_by_role("link", name="Recovery").click()
    card = page.get_by_role("region", name="incident 1")
    expect(card).to_contain_text("Blocks 2 jobs")
    card.get_by_role("button", name="Resolve").click()
    page.get_by_role("dialog").get_by_role("button", name="Resolve").click()
    expect(banner).to_have_count(0)
    served.until_states(report="ok")


def test_held_data_says_so_and_late_data_shows_in_the_graph(project, visit):
    project.write("raw", "1")
    project.define(
        {"clean": step("raw", "clean")},
        checks={"raw": ["shell: false"]},
        datasets={"clean": {"fresh_within": "1ms"}},
    )
    served = Served(project)
    page = visit(served, "/dataset?name=raw", role="operator")
    page.get_by_role("region", name="Hold").get_by_role("button", name="Accept").click()
    page.get_by_role("dialog").get_by_role("button", name="Accept").click()
    expect(page.get_by_role("region", name="Hold")).to_have_count(0)
    served.until_states(clean="ok")
    assert served.get("lineage/states")["states"].count("late") == 1
