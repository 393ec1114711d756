"""Checks on the dataset's page, the run's page and the timeline."""

from playwright.sync_api import expect

from tests.served import Served

ODD = "<img src=x onerror=alert(1)>"


def test_a_violation_shows_to_an_operator_and_only_its_count_to_a_viewer(project, visit):
    project.write("raw.csv", f"id,word\n1,{ODD}\n")
    project.define(
        {"load": {"command": "cp raw.csv out.csv", "inputs": "raw.csv", "outputs": "out.csv"}},
        checks={"out.csv": [{"rule": "one_of(word, 'fine')", "severity": "warning"}]},
    )
    served = Served(project)
    served.until_states(load="ok")
    viewer = visit(served, "/?run=1", "viewer")
    expect(viewer.locator(".timeline-checks")).to_contain_text("1 warned")
    [lane] = viewer.request.get("/api/v1/timeline").json()["lanes"]
    assert ("check.warned", 1) in [(mark["kind"], mark["run"]) for mark in lane["marks"]]
    viewer.locator(".timeline-checks").get_by_role("link", name="out.csv").click()
    card = viewer.get_by_role("region", name="Checks")
    expect(card).to_contain_text("1 of 1 row has word outside the listed values")
    expect(card).not_to_contain_text(ODD)
    expect(card.get_by_role("button", name="Run now")).to_have_count(0)

    operator = visit(served, "/run?id=1", "operator")
    expect(operator.get_by_role("group", name="Violations")).to_contain_text(ODD)
    operator.locator(".checks").get_by_role("link", name="out.csv").click()
    project.write("out.csv", "id,word\n1,fine\n")
    operator.get_by_role("button", name="Run now").click()
    expect(card).to_contain_text("1 passed")
