"""Changing or removing a job says whose work lies downstream."""

import pytest

from scheduler.core.findings import End, Finding
from scheduler.operations.definitions import defining
from scheduler.operations.lineage import findings

JOBS = """
jobs:
  t1: {command: one, outputs: [db://dw/t1], owner: ann}
  t2: {command: two, inputs: [db://dw/t1], outputs: [db://dw/t2], owner: bob}
  other: {command: three, outputs: [db://dw/t3], owner: eve}
"""


@pytest.fixture
def office(office):
    office.apply(JOBS)
    report = End("job", "Revenue")
    finding = Finding("workbook", "Revenue", owners={report: "cat"})
    finding.link(End("dataset", "db://dw/t2"), report)
    findings.record(office.workspace, [finding])
    return office


def below(changes):
    return [(each.owner, each.name) for change in changes for each in change.downstream]


def test_a_change_names_the_owner_of_an_imported_report_two_hops_down(office):
    office.apply(JOBS.replace("one", "wider"))
    assert below(office.changes) == [("cat", "Revenue"), ("bob", "t2")]


def test_each_is_named_once_for_a_whole_draft(office):
    office.apply(JOBS.replace("command: ", "command: new-"), dry_run=True)
    assert below(office.changes) == [("cat", "Revenue"), ("bob", "t2")]


def test_a_new_output_reaches_those_who_read_it(office):
    office.apply(JOBS.replace("[db://dw/t3]", "[db://dw/t2]"))
    assert below(office.changes) == [("cat", "Revenue")]


def test_removed_jobs_name_what_is_left_below_them(office):
    assert below(defining.unregister(office.workspace, ["t1", "t2"])) == [("cat", "Revenue")]


def test_pruning_does_too(office):
    office.apply("jobs: {}", prune=True)
    assert below(office.changes) == [("cat", "Revenue")]


def test_a_change_of_description_owner_or_tags_reaches_nobody(office):
    office.apply(JOBS.replace("owner: ann", "owner: dan, description: Pay, tags: [core]"))
    assert below(office.changes) == []
