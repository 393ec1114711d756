"""A dataset's columns and their history."""

from contextlib import closing

from playwright.sync_api import expect

from scheduler.operations.workspace import Workspace
from tests.operations.catalog.test_schema_registry import tell
from tests.served import Served
from tests.web.test_imported_lineage_pages import card


def test_a_linked_column_is_marked_and_described_and_its_loss_names_who_is_hurt(visit, project):
    name, wide = "kafka://orders", [f"c{number} INT" for number in range(400)]
    project.define({"sum": {"command": "true", "inputs": name, "owner": "finance"}})
    workspace = Workspace(project.root, project.root)
    with closing(workspace.store):
        tell(workspace, "data", *wide, "to STRUCT", "to.<b>zip INT", name=name)
        page = visit(Served(project), f"/dataset?name={name}&column=TO.<b>zip")
        columns, history = card(page, "Columns"), card(page, "Schema history")
        marked = columns.locator("[aria-current=true]")
        expect(marked).to_be_in_viewport()
        expect(history).to_be_hidden()

        marked.get_by_role("button", name="Describe to.<b>zip").click()
        page.keyboard.type("Postal code")
        page.keyboard.press("Control+Enter")
        expect(marked.get_by_role("button", name="Describe to.<b>zip")).to_be_focused()
        columns.get_by_role("searchbox").fill("postal")
        expect(columns).to_contain_text("1 of 402 columns")

        tell(workspace, "data", *wide, name=name)
        expect(history.get_by_role("button", name="Version 2")).to_contain_text("Breaking1 removed")
        expect(card(page, "Affected downstream")).to_contain_text("finance")
