"""A workspace that has imported lineage and no job, and the trace of a version."""

import re
from contextlib import closing
from datetime import UTC, datetime
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from scheduler.core.findings import SchemaField
from scheduler.operations.lineage import findings
from scheduler.operations.workspace import Workspace
from tests.engine.stage import step
from tests.operations.lineage.test_found_lineage import DAY_S, find
from tests.project import Project
from tests.served import Served

TABLE, COLUMN = "<img src=x onerror=alert(1)>", "<b>net"


@pytest.fixture(scope="module")
def imported(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("imported") / "work")
    workspace = Workspace(project.root, project.root)
    workspace.create()
    schemas = {"db://dw/sales": [SchemaField(COLUMN, "DECIMAL"), SchemaField("id", "INT")]}
    find(workspace, f"raw#amount > sales#{COLUMN}", at=10 * DAY_S, schemas=schemas)
    arrows = f"sales#{COLUMN} > {TABLE}#total", "sales#id > ids#id", "ids > sales"
    find(workspace, *arrows, at=20 * DAY_S, owners={TABLE: "bi", "ids": "crm"})
    find(workspace, f"{TABLE} > [Board]", source="workbook", owners={"[Board]": "ana"})
    find(workspace, queried={("db://dw/ids", "carol"): (21 * DAY_S, 22 * DAY_S)})
    with closing(workspace.store):
        yield SimpleNamespace(served=Served(project), workspace=workspace)
    project.close()


def census(page):
    return page.get_by_role("group", name="What is shown")


def panel(page):
    return page.get_by_role("complementary", name="Selection")


def card(page, title):
    return page.get_by_role("region", name=title, exact=True)


def test_the_graph_marks_what_was_imported_and_goes_back_to_each_first_sighting(visit, imported):
    page = visit(imported.served, "/lineage?select=job:Board")
    expect(census(page)).to_have_text("1 job, 4 datasets5 imported")
    expect(panel(page)).to_contain_text("imported: workbook")
    expect(panel(page).get_by_role("button", name=re.compile("Run|Pause"))).to_have_count(0)
    panel(page).get_by_role("button", name=f"{TABLE} workbook").click()
    expect(panel(page).locator(".upstream")).to_contain_text("salesquery log")

    page.get_by_role("button", name="Edge source").click()
    page.get_by_role("checkbox", name="workbook").check()
    expect(census(page)).to_contain_text("2 found")
    page.get_by_role("button", name="Clear").click()

    expect(page.locator(".time-bar")).to_have_attribute("aria-busy", "false")
    page.get_by_role("slider", name="Time shown").fill(str(15 * DAY_S * 1000))
    expect(census(page)).to_have_text("2 datasets2 imported")
    page.get_by_role("button", name="Next change").click()
    expect(census(page)).to_have_text("4 datasets4 imported")


def test_an_edge_says_where_it_came_from_and_new_ones_appear_at_once(visit, imported):
    find(imported.workspace, "[first] > [second]", source="spark plan", origin="later")
    # The middle of the screen is half way between the two.
    page = visit(imported.served, "/lineage?name=job:first&view=120_0_1")
    expect(census(page)).to_have_text("2 jobs2 imported")
    page.get_by_role("application").hover()
    expect(page.get_by_role("tooltip")).to_have_text("first → secondKnown from spark plan")
    find(imported.workspace, "[second] > out", source="spark plan", origin="later")
    expect(census(page)).to_have_text("2 jobs, 1 dataset3 imported")
    findings.forget(imported.workspace, "spark plan", "later")


def test_another_schedulers_job_has_the_state_that_is_reported_and_no_actions(visit, imported):
    def report(kind):
        event = {
            "eventType": kind,
            "eventTime": datetime.now(UTC).isoformat(),
            "run": {"runId": "0190a1b2-0000-7000-8000-000000000001"},
            "job": {"namespace": "airflow", "name": "train"},
            "outputs": [{"namespace": "s3://models", "name": "churn"}],
        }
        assert imported.served.send("POST", "lineage", event).status < 300

    report("START")
    page = visit(imported.served, "/lineage?select=job:airflow/train")
    expect(panel(page)).to_contain_text("running (imported: openlineage)")
    report("FAIL")
    expect(panel(page)).to_contain_text("failed (imported: openlineage)")
    expect(panel(page).get_by_role("button", name="Rerun")).to_have_count(0)
    panel(page).get_by_role("link", name="Details").click()
    expect(page.get_by_role("main")).to_contain_text("Writess3://models/churn")
    expect(page.get_by_role("main").get_by_role("link", name="Timeline")).to_be_visible()
    findings.forget(imported.workspace, "openlineage", None)


def test_a_column_is_followed_to_those_whom_it_would_hurt(visit, imported):
    page = visit(imported.served, "/lineage?select=dataset:db://dw/sales")
    card(page, "Columns").get_by_role("button", name=COLUMN).click()
    for _ in range(2):
        expect(census(page)).to_have_text("3 columns, 1 job1 imported")
        for text in ("1 column, 1 job, 1 dataset.", "Filters and joins", "ana 1bi 1"):
            expect(card(page, "If it changes")).to_contain_text(text)
        expect(panel(page).locator(".downstream")).to_contain_text(f"{TABLE}.total")
        page.reload()
    page.get_by_title("Back to the whole dataset").click()
    expect(census(page)).to_contain_text("4 datasets")


def test_imported_tables_and_jobs_are_listed_found_and_shown(visit, imported):
    page = visit(imported.served, "/datasets")
    page.get_by_role("link", name="db://dw/sales").last.click()
    expect(card(page, "About")).to_contain_text("Known fromquery log")
    expect(card(page, "Imported lineage")).to_contain_text(f"db://dw/{TABLE}biquery log")
    expect(card(page, "Columns")).to_contain_text(f"{COLUMN}DECIMAL")
    expect(page.get_by_role("button", name="Notify")).to_have_count(0)
    expect(card(page, "Versions")).to_have_count(0)
    expect(card(page, "If it changes")).to_contain_text("Queried bycarol")
    page.get_by_role("link", name="Lineage of id").click()
    expect(card(page, "If it changes")).to_contain_text("crm 1")

    page.keyboard.press("/")
    page.get_by_role("combobox", name="Search").fill("boa")
    page.get_by_role("option", name="Board").click()
    expect(page.get_by_role("main")).to_contain_text(f"Readsdb://dw/{TABLE}")
    page.goto("/dataset?name=nothing")
    expect(page.get_by_role("heading", name="Not found")).to_be_visible()


def test_a_version_leads_to_the_runs_and_sources_that_made_it(visit, project):
    project.write("raw", "1")
    project.define({"clean": step("raw", "tidy"), "sum": step("tidy", "total")})
    served = Served(project)
    served.until_states(sum="ok")
    page = visit(served, "/dataset?name=total")
    page.get_by_title("Trace version 1").click()
    trace = card(page, "What made version 1")
    expect(trace).to_contain_text("From 1 source versionrawv1")
    expect(trace.locator("tbody tr")).to_have_text(["#2 sumtidyv1totalv1", "#1 cleanrawv1tidyv1"])
    trace.get_by_role("link", name="raw").first.click()
    expect(trace).to_contain_text("A change from outside")
