"""The manual is whole: its links lead somewhere, and it leaves nothing out."""

import re

import pytest

from scheduler.cli.reference import reference
from scheduler.core.dataset_settings import DatasetSettings
from scheduler.core.definitions import Connection, Job, JobActions
from scheduler.core.fields import fields_of
from scheduler.engine.settings import Settings
from tests.docs.pages import DOCS, MANUAL, PAGES, README, name_of, prose


def page(name):
    return (DOCS / name).read_text()


def anchors(path):
    headings = re.findall(r"^#+ (.*)", prose(path), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_the_command_reference_is_current():
    assert page("commands.md") == reference(), "run `make docs`"


def test_every_setting_and_field_is_documented():
    for key in fields_of(Settings):
        assert f"| `{key}` | `SCHED_{key.upper()}` |" in page("settings.md")
    for struct in (Job, JobActions, DatasetSettings, Connection):
        assert [key for key in fields_of(struct) if f"`{key}`" not in page("jobs.md")] == []


@pytest.mark.parametrize("source", PAGES, ids=name_of)
def test_links_lead_somewhere(source):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)", prose(source)):
        path = source.parent / target if target else source
        assert path.exists()
        assert not anchor or anchor in anchors(path), f"{target}#{anchor}"


def test_the_readme_lists_every_page():
    readme = README.read_text()
    assert [name for name in map(name_of, MANUAL) if f"({name})" not in readme] == []
