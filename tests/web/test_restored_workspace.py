from playwright.sync_api import expect

from tests.served import Served


def test_the_pause_after_a_restore_is_shown_and_ends_without_other_pauses(make_project, visit):
    original, copy = make_project("original"), make_project("copy")
    original.define({"a": {"command": "true"}, "b": {"command": "true", "paused": True}})
    original.sched("backup", "../backup.tar.gz")
    copy.sched("restore", "../backup.tar.gz")
    served = Served(copy)
    page = visit(served, "/jobs")
    expect(page.locator(".banner")).to_contain_text("paused since it was restored")
    expect(page.locator(".banner p")).not_to_have_css("background-color", "rgba(0, 0, 0, 0)")
    page.get_by_role("button", name="Resume the workspace").click()
    page.get_by_role("dialog").get_by_role("button", name="Resume").click()
    expect(page.locator(".banner")).to_be_empty()
    assert [job for job, state in served.states().items() if state == "paused"] == ["b"]
