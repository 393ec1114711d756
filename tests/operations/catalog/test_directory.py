"""Owners, namespaces, the glossary, and what people write about things."""

import pytest

from scheduler.core.definitions import namespaces_of
from scheduler.core.errors import RefusedError
from scheduler.core.findings import End, Finding
from scheduler.operations.access import Caller
from scheduler.operations.catalog.checks import managing
from scheduler.operations.catalog.directory import describing, grouping
from scheduler.operations.definitions import defining, job_files
from scheduler.operations.definitions.drafts import Draft
from scheduler.operations.lineage import findings
from scheduler.operations.naming import Filter
from scheduler.operations.reports import dataset_listings

FILE = """
owners:
  finance: {description: The books}
namespaces:
  billing: {owner: finance}
  db://dw/sales/: {owner: sales}
glossary:
  Churn: Customers who left.
  매출: {description: Revenue, synonyms: [turnover]}
jobs:
  billing/load: {command: "true", outputs: paid.csv, type: ingest, tags: daily}
datasets:
  paid.csv: {terms: [churn, 매출]}
"""


def datasets(office):
    return {each.name: each for each in dataset_listings.datasets(office.workspace, Filter())}


def imported(office, name, description):
    found = Finding("database", "dw", descriptions={End("dataset", name): description})
    findings.record(office.workspace, [found])


@pytest.mark.parametrize(
    ("name", "spaces"),
    [
        ("load", []),
        ("a/b/load.v2", ["a/b", "a"]),
        ("s3://bucket/raw/a.csv", ["s3://bucket/raw", "s3://bucket"]),
        (
            "db://dw/main.sales.paid/day=1.5",
            ["db://dw/main.sales.paid", "db://dw/main.sales", "db://dw/main", "db://dw"],
        ),
    ],
)
def test_a_name_lies_in_its_folders_and_a_table_in_its_schema(name, spaces):
    assert namespaces_of(name) == spaces


def test_a_namespace_owns_what_names_no_owner(office):
    office.apply(FILE)
    imported(office, "db://dw/sales.orders", "")
    assert office.jobs["billing/load"].owner == "finance"
    found = datasets(office)
    assert found["db://dw/sales.orders"].owner == "sales"
    assert (found["paid.csv"].type, found["paid.csv"].mode) == ("ingest", "batch")
    groups = grouping.groups(office.workspace, "owner")
    assert [(g.name, g.jobs, g.datasets) for g in groups] == [("finance", 1, 1), ("sales", 0, 1)]


def test_a_term_is_one_in_any_letter_case_and_an_unknown_one_is_pointed_out(office):
    office.apply(FILE)
    assert [m.name for m in grouping.members(office.workspace, "term", "CHURN")] == ["paid.csv"]
    (change,) = describing.set_term(office.workspace, "churn", {"owner": "growth"})
    assert (change.name, change.action) == ("Churn", "changed")
    office.apply("datasets: {paid.csv: {terms: chrun}}", paths=["more.yaml"])
    assert office.changes[0].notes == ['The glossary has no term "chrun". Did you mean "Churn"?']


def test_each_item_says_who_made_it_and_who_changed_it(office):
    office.apply(FILE)
    describing.set_term(office.workspace.used_by(Caller("ana", "operator")), "매출", {"owner": "x"})
    office.apply(FILE.replace("{description: Revenue,", "{owner: x, description: Revenue,"))
    stamps = grouping.group(office.workspace, "term", "매출").stamps
    assert (stamps.created_by, stamps.changed_by) == (office.workspace.author, "ana")
    assert stamps.created_at < stamps.changed_at


def test_an_export_applies_without_a_change(office):
    office.apply(FILE)
    exported = job_files.export(office.workspace, ".", Filter())
    assert set(office.apply(job_files.to_yaml(exported)).values()) == {"unchanged"}


def test_pruning_removes_only_the_items_that_came_from_the_file(office):
    office.apply(FILE)
    defining.set_item(office.workspace, "term", "ARR", {}, amends=True)
    office.apply("jobs: {}", prune=True)
    definitions = office.workspace.definitions()
    assert (list(definitions.glossary), definitions.owners, definitions.namespaces) == (
        ["ARR"],
        {},
        {},
    )


def test_a_mistake_in_an_item_names_its_line(office):
    said = office.refusal("glossary:\n  - name: churn\n    synonym: x\n")
    assert said.startswith('jobs.yaml:3: term "churn" has an unknown field "synonym". Did you mean')
    assert "is already defined at" in office.refusal("glossary: {churn: a, Churn: b}")


def test_what_a_person_wrote_outlasts_imports_and_silent_job_files(office):
    name, analyst = "db://dw/sales.orders", office.workspace.used_by(Caller("ana", "operator"))
    imported(office, name, "From the comment")
    assert datasets(office)[name].description == "From the comment"
    describing.describe(analyst, "dataset", name, "One row an order")
    describing.describe(analyst, "dataset", name, "In won", "total")
    describing.describe(analyst, "dataset", name, "The buyer", "user_id")
    imported(office, name, "A newer comment")
    office.apply(f"datasets: {{'{name}': {{owner: sales}}}}")
    assert datasets(office)[name].description == "One row an order"
    assert list(office.workspace.definitions().datasets[name].columns) == ["total", "user_id"]
    describing.describe(analyst, "dataset", name, "")
    assert datasets(office)[name].description == "A newer comment"


def test_an_operator_cannot_have_a_file_read_by_describing_it(office):
    imported(office, "private.csv", "")
    analyst = office.workspace.used_by(Caller("ana", "operator"))
    with pytest.raises(RefusedError, match="An admin has to add it"):
        describing.describe(analyst, "dataset", "private.csv", "x")


@pytest.mark.both_stores
def test_a_table_s_short_name_makes_no_file_and_settings_can_be_removed(office):
    workspace, table = office.workspace, "db://dw/sales.orders"
    office.apply(FILE + "connections: {dw: {url: 'sqlite:///dw.db'}}")
    imported(office, table, "Its comment")
    for name in ("sales.orders", "./orders"):
        written = defining.from_flags(workspace, "dataset", name, {"description": "x"}, amends=True)
        defining.submit(workspace, Draft(datasets=[written]))
    managing.add(workspace, {"dataset": "sales.orders", "rule": "unique(id)"})
    assert set(datasets(office)) == {table, "orders", "paid.csv"}

    with pytest.raises(RefusedError, match="still has checks"):
        defining.remove_datasets(workspace, ["orders", "sales.orders"])
    managing.remove(workspace, table, "unique(id)")
    defining.remove_datasets(workspace, ["orders", "sales.orders", "paid.csv"])
    left = {name: (each.description, each.terms) for name, each in datasets(office).items()}
    assert left == {table: ("Its comment", ()), "paid.csv": ("", ())}
    with pytest.raises(RefusedError, match="no settings"):
        defining.remove_datasets(workspace, ["paid.csv"])
