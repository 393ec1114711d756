"""The palette, and the page of results."""

import re

from playwright.sync_api import expect

from tests.operations.catalog.search_sample import stock
from tests.served import Served


def test_a_viewer_finds_a_table_by_a_column_and_sees_who_owns_it(visit, project):
    stock(project)
    project.sched("pause", "billing/invoices", "clicks")
    page = visit(Served(project), "/catalog", role="viewer")
    expect(page.get_by_role("button", name="Search")).to_be_visible()
    page.keyboard.press("/")
    page.keyboard.type("quantiy")
    first = page.get_by_role("option").first
    expect(first).to_contain_text(re.compile("order_items.*column quantity.*storefront"))
    expect(first.locator("mark")).to_have_text("quantity")
    page.keyboard.press("Enter")
    expect(page).to_have_url(re.compile(r"/dataset\?name=db://dw/shop.order_items&column=quantity"))

    # Enter does not wait for the answer, and must not take the one before it.
    page.keyboard.press("Control+k")
    expect(page.get_by_role("option").first).to_be_visible()
    page.keyboard.type("attrition\n")
    expect(page).to_have_url(re.compile(r"/glossary\?term=Churn"))

    page.keyboard.press("/")
    composition = {"text": "결제", "selectionStart": 2, "selectionEnd": 2}
    page.context.new_cdp_session(page).send("Input.imeSetComposition", composition)
    expect(page.get_by_role("option").first).to_contain_text("kr.payments")
    page.keyboard.press("Enter")  # it only ends the syllable
    page.get_by_role("combobox").fill("#12")
    expect(page.get_by_role("option").first).to_have_text("Run 12")
    page.get_by_role("combobox").fill("customers")
    page.keyboard.press("Shift+Enter")
    results = page.get_by_role("list", name="Results").get_by_role("link")
    expect(results).to_have_count(2)
    page.get_by_role("button", name="storefront 1").click()
    expect(results).to_have_count(1)
    expect(page).to_have_url(re.compile(r"/search\?q=customers&owner=storefront"))
    page.go_back()
    expect(results).to_have_count(2)
