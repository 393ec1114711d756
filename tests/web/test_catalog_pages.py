"""Owners, namespaces and the glossary, in the dashboard."""

from playwright.sync_api import expect

from tests.served import Served
from tests.servers import NOWHERE

ODD = "<img src=x onerror=alert(1)> 매출"
CONTACT = f"mailto://robot:hunter2@{NOWHERE}?from=sched@example.com&to=books@example.com"


def test_an_analyst_goes_from_a_term_to_a_dataset_and_its_owner(project, visit):
    project.define(
        {"billing/load": {"command": "true", "outputs": "paid.csv", "when": "manual"}},
        owners={"finance": {"contacts": CONTACT}},
        namespaces={"billing": {"owner": "finance"}},
        datasets={"paid.csv": {"terms": ODD}},
    )
    served = Served(project)
    analyst, operator = (visit(served, "/catalog", role) for role in ("viewer", "operator"))
    operator.get_by_role("button", name="Add a term").click()
    operator.get_by_label("Term", exact=True).fill(ODD)
    operator.get_by_label("Meaning").fill("Net of refunds")
    operator.get_by_role("button", name="Save").click()

    expect(analyst.get_by_role("region", name="Glossary")).to_contain_text("Net of refunds")
    expect(analyst.get_by_role("button", name="Add a term")).to_have_count(0)
    analyst.get_by_role("link", name=ODD).click()
    expect(analyst.locator(".facts")).to_contain_text("by test-operator")
    analyst.get_by_role("link", name="paid.csv").click()
    analyst.locator(".subject-heading").get_by_role("link", name="finance").click()
    expect(analyst.locator(".facts")).to_contain_text("books@example.com")
    assert "hunter2" not in analyst.content()

    operator.goto("/dataset?name=paid.csv")
    operator.get_by_role("button", name="Announce").click()
    operator.get_by_label("Message").fill("Now in cents")
    submit = operator.get_by_role("dialog").get_by_role("button", name="Announce")
    submit.evaluate("(button) => [button.click(), button.click()]")
    expect(operator.get_by_role("region", name="Announcements")).to_contain_text("Now in cents")
    assert len(served.get("announcements")) == 1
