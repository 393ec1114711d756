"""Signing in, getting around, and staying live."""

import re
import subprocess
from types import SimpleNamespace

from playwright.sync_api import expect

from scheduler.server.pages import PAGES
from tests.engine.stage import reader, step
from tests.project import gate
from tests.served import Served


def test_a_link_or_a_token_signs_in_and_a_revoked_one_signs_out(project, visit):
    project.define({})
    served = Served(project)
    page = visit(served, served.link, role=None)
    expect(page.get_by_role("navigation")).to_be_visible()
    assert (page.url, page.evaluate("document.cookie")) == (f"{served.url}/", "")

    page = visit(served, served.link, role=None)
    expect(page.get_by_role("alert")).to_contain_text("That link has been used")
    page.goto("/recovery")
    for token, answer in (("wrong", "unknown"), (served.token("reporter"), "may only post")):
        page.get_by_label("token").fill(token)
        page.keyboard.press("Enter")
        expect(page.get_by_role("alert")).to_contain_text(answer)
    page.get_by_label("token").fill(served.token("viewer"))
    page.keyboard.press("Enter")
    expect(page.locator("[aria-current=page]")).to_have_text("Recovery")

    served.send("DELETE", "tokens?name=test-viewer")
    expect(page.get_by_role("heading", name="Sign in to sched")).to_be_visible()


def test_the_first_job_works_as_an_empty_workspace_shows_it(project, visit):
    project.define({})
    served = Served(project)
    page = visit(served)
    subprocess.run(
        ["bash", "-ec", page.locator(".first-job pre").inner_text()],
        cwd=project.root,
        env=project.env,
        check=True,
    )
    expect(page.locator(".first-job")).to_be_hidden()
    project.until_reads("loud.txt", "HELLO\n")


def test_it_says_when_no_scheduler_answers_and_catches_up_afterwards(project, visit):
    project.define({"copy": step("raw", "out", "exit 1")})
    served = Served(project)
    page = visit(served, "/recovery")
    expect(page.get_by_text("Nothing has failed")).to_be_visible()
    served.stop()
    expect(page.get_by_role("alert")).to_contain_text("No scheduler is answering")

    project.write("raw", "1")
    project.sched("run", code=1)
    served.start_again()
    expect(page.locator(".failure h2")).to_have_text("copy")
    expect(page.get_by_role("alert")).to_be_empty()


def test_every_page_is_reached_from_the_keyboard_and_fits_a_phone(project, visit):
    project.write("raw", "1")
    long_name = "정산/" + "a_rather_long_name_" * 6
    project.define({long_name: step("raw", "out"), "other": step("out", "end", "exit 1")})
    served = Served(project)
    served.until_states(other="failed")
    page = visit(served, viewport={"width": 390, "height": 800})
    expect(page.locator(".page")).to_be_visible()
    page.keyboard.type("gl")
    expect(page).to_have_url(re.compile("/lineage"))
    page.keyboard.type("/정산 rather")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", level=1)).to_contain_text(long_name)
    page.go_back()
    expect(page.locator("[aria-current=page]")).to_have_text("Lineage")

    asked = {"/job": f"?name={long_name}", "/dataset": "?name=out", "/run": "?id=2"}
    for path in PAGES:
        page.goto(path + asked.get(path, ""))
        expect(page.locator(".page > *").first).to_be_attached()
        widths = page.evaluate(
            "[document.body, document.querySelector('.page')].map(e => e.scrollWidth)"
        )
        assert widths == [390, 390], path


def test_the_theme_follows_the_system_until_another_is_chosen(project, visit):
    project.define({})
    page = visit(Served(project), "/recovery", color_scheme="dark")
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")
    page.get_by_role("button", name="Switch to the light theme").click()
    page.reload()
    expect(page.locator("body")).to_have_css("background-color", "rgb(246, 247, 249)")


def test_while_a_command_leads_one_can_sign_in_and_is_told_so(project, visit):
    project.write("raw/a", "1")
    jobs = {"slow": step("raw/a", "out", gate("g")), "all": reader("raw/*") | {"command": "false"}}
    project.define(jobs)
    project.spawn("run")
    project.reach("g")
    up = project.spawn("up", "--link", "--port", "0")
    link = project.until(lambda: re.search(r"(http\S+)/login\S+\n", project.output_of(up)))
    page = visit(SimpleNamespace(url=link[1]), link[0].strip(), role=None)
    expect(page.get_by_role("alert")).to_contain_text("No scheduler is leading")
    project.open("g")
    expect(page.get_by_role("alert")).to_be_empty()

    page.get_by_role("button", name="1 failed").click()
    expect(page).to_have_url(re.compile("state=failed&state=blocked"))
    assert sorted(project.json("show", "raw/a")["readers"]) == ["all", "slow"]
    page.goto("/nothing")
    expect(page.get_by_role("heading", name="There is no such page")).to_be_visible()
