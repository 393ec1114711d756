"""What is found, in what order, and how that follows changes."""

import unicodedata

import pytest

from scheduler.catalog.search.entries import Entry
from scheduler.catalog.search.index import Index
from scheduler.catalog.search.queries import Query
from scheduler.core.errors import RefusedError
from scheduler.core.findings import End, Finding
from scheduler.operations.catalog.directory import describing
from scheduler.operations.catalog.search import keeping, searching
from scheduler.operations.definitions import defining
from scheduler.operations.definitions.drafts import Draft
from scheduler.operations.lineage import findings
from tests.operations.catalog.search_sample import columns, stock

#: Model-labelled: each query, the first hit that a person would expect, and what matched.
FIRST_HITS = [
    ("orders", "shop.orders", "name"),
    ("ORDERS", "shop.orders", "name"),
    ("oRdErS", "shop.orders", "name"),
    ("\uff4f\uff52\uff44\uff45\uff52\uff53", "shop.orders", "name"),
    ("ord", "shop.orders", "name"),
    ("shop.orders", "shop.orders", "name"),
    ("db://dw/crm.customers", "crm.customers", "name"),
    ("order items", "shop.order_items", "name"),
    ("items order", "shop.order_items", "name"),
    ("OrderItems", "shop.order_items", "name"),
    ("customers", "shop.customers", "name"),
    ("crm customers", "crm.customers", "name"),
    ("revenue", "marts/revenue.csv", "name"),
    ("invoices", "billing/invoices", "name"),
    ("billing", "billing", "name"),
    ("board", "Quarterly Board", "name"),
    ("finance", "finance", "name"),
    ("churn", "Churn", "name"),
    ("attrition", "Churn", "synonym attrition"),
    ("total_amount", "shop.orders", "column total_amount"),
    ("email address", "shop.customers", "column emailAddress"),
    ("postcode", "shop.orders", "column shipping.postCode"),
    ("orders.user_id", "shop.orders", "name, column user_id"),
    ("barcode", "shop.order_items", "description of column sku"),
    ("counter", "shop.refunds", "description of column reason"),
    ("bills", "billing/invoices", "description"),
    ("cafe", "shop.videos", "description"),
    ("결제", "kr.payments", "description"),
    (unicodedata.normalize("NFD", "결제"), "kr.payments", "description"),
    ("결제를", "kr.payments", "description"),
    ("결제내역", "kr.payments", "description"),
    ("결제ㄴ", "kr.payments", "description"),
    ("결재", "kr.payments", "description"),
    ("금액", "kr.settlements", "description"),
    ("수수료", "kr.settlements", "description of column fee"),
    ("odrers", "shop.orders", "name"),
    ("ordrs", "shop.orders", "name"),
    ("orderrs", "shop.orders", "name"),
    ("orfers", "shop.orders", "name"),
    ("order_itmes", "shop.order_items", "name"),
    ("setlem", "kr.settlements", "name"),
    ("quantiy", "shop.order_items", "column quantity"),
    ("user_di", "crm.leavers", "column userId"),
    ("crm custoemrs", "crm.customers", "name"),
]


@pytest.fixture(scope="module")
def shop(shared_project):
    return stock(shared_project)


def hits(workspace, text, **chosen):
    return searching.search(workspace, text, {facet: [each] for facet, each in chosen.items()}, 0)


def names(workspace, text, **chosen):
    return [hit.name.removeprefix("db://dw/") for hit in hits(workspace, text, **chosen)]


@pytest.mark.parametrize(("text", "name", "matched"), FIRST_HITS)
def test_the_first_hit_is_the_one_that_was_meant(shop, text, name, matched):
    first = hits(shop, text)[0]
    assert (first.name.removeprefix("db://dw/"), first.matched) == (name, matched)


def test_a_start_goes_before_a_word_a_part_of_one_and_a_column(shop):
    assert [name.removeprefix("shop.") for name in names(shop, "order")] == [
        *("orders", "order_items", "order_status", "daily_order", "preorders", "refunds")
    ]


def test_a_plural_does_not_reach_into_the_next_word(shop):
    assert names(shop, "orders") == ["shop.orders", "shop.preorders", "shop.refunds"]


@pytest.mark.parametrize(
    "text", ["orders barcode", "zzqqxxy", "xqz", ".*", "ord%", "'", "' OR 1=1 --", "\\", "\udcff"]
)
def test_what_nothing_has_finds_nothing(shop, text):
    assert names(shop, text) == (["shop.refunds"] if text == "'" else [])


@pytest.mark.parametrize("text", ["%", "100%", "a_b", "(some)", "[sic"])
def test_signs_are_plain_text(shop, text):
    assert names(shop, text) == ["lab.a_b"]


def test_an_underscore_alone_finds_what_has_one(shop):
    assert "lab.a_b" in names(shop, "_")
    assert "lab.axb" not in names(shop, "_")


def test_two_letters_match_only_at_the_start_of_a_word(shop):
    assert "shop.videos" not in names(shop, "id")


def test_a_comment_with_the_same_typo_goes_first_but_hides_nothing(shop):
    found = [(hit.name[8:], hit.fuzzy) for hit in hits(shop, "custmer")]
    assert found[:2] == [("shop.refunds", False), ("shop.customers", True)]


@pytest.mark.parametrize("text", ["sesame", "swordfish", "password", "hunter2", "parcel"])
def test_commands_secrets_and_replaced_comments_are_not_searched(shop, text):
    assert names(shop, text) == []


def test_a_term_or_its_synonym_finds_what_carries_it(shop):
    assert names(shop, "churn") == names(shop, "attrition") == ["Churn", "crm.leavers"]
    assert hits(shop, "attrition")[1].matched == "term Churn: attrition"


def test_a_table_and_its_message_are_found_together(shop):
    both = ["shop.bookings", "proto://events.TicketSold"]
    assert names(shop, "bookings") == both
    assert names(shop, "stage") == names(shop, "stage", kind="column") == both[::-1]
    assert hits(shop, "stage")[1].matched == f"description of column ticket.seat.row of {both[1]}"


def test_the_kind_column_gives_datasets_for_their_columns_alone(shop):
    (hit,) = hits(shop, "orders", kind="column")
    assert (hit.name, hit.matched, hit.column) == (
        "db://dw/shop.refunds",
        "column orders",
        "orders",
    )


@pytest.mark.parametrize(
    ("chosen", "expected"),
    [
        ({"owner": "finance", "kind": "dataset"}, {"marts/revenue.csv"}),
        ({"tag": "nightly"}, {"billing/invoices"}),
        ({"term": "churn"}, {"crm.leavers"}),
        ({"namespace": "db://dw/kr/"}, {"kr.payments", "kr.settlements"}),
        ({"type": "transform"}, {"billing/invoices", "marts/revenue.csv"}),
        ({"mode": "streaming"}, {"clicks", "kafka://clickstream"}),
    ],
)
def test_filters_need_no_words(shop, chosen, expected):
    assert set(names(shop, "", **chosen)) == expected


def test_each_facet_is_counted_under_the_filters_of_the_others(shop):
    counts = searching.counts(shop, "finance", {"kind": ["job"]})
    assert counts.total == 1
    tallies = {facet: {t.value: t.hits for t in each} for facet, each in counts.facets.items()}
    assert tallies["kind"] == {"dataset": 1, "job": 1, "owner": 1}
    assert tallies["owner"] == {"finance": 1}


def test_the_match_is_marked_as_it_was_written(shop):
    assert hits(shop, "cafe")[0].reasons[0].parts == ["Paid clips from the ", "Café", "."]
    assert hits(shop, "orderitems")[0].name_parts == ["db://dw/shop.", "order_items", ""]


def test_too_long_a_text_is_refused(shop):
    with pytest.raises(RefusedError, match="over 500 characters"):
        hits(shop, "a " * 300)


def test_what_is_gone_comes_last():
    index = Index()
    index.update([Entry("dataset", "sales", gone=True), Entry("dataset", "presales")], {})
    assert [found.entry.name for found in index.find(Query("sales"))] == ["presales", "sales"]


def test_edits_and_schemas_show_at_once_without_working_the_lineage_out_again(project, monkeypatch):
    shop, table = stock(project), "db://dw/shop.videos"
    assert names(shop, "zebar") == []
    with monkeypatch.context() as patched:
        patched.setattr(keeping, "Outline", None)
        describing.describe(shop, "dataset", table, "Of a zebra.")
        assert names(shop, "zebar") == ["shop.videos"]
        describing.describe(shop, "dataset", table, "")
        assert (names(shop, "zebra"), names(shop, "clips")) == ([], ["shop.videos"])
        describing.describe(shop, "dataset", table, "Signed for an hour.", "url")
        assert names(shop, "signed") == ["shop.videos"]
        findings.record(shop, [Finding("database", "dw", schemas={table: columns("url codec")})])
        assert names(shop, "codec signed") == ["shop.videos"]
    findings.record(shop, [Finding("database", "dw", owners={End("dataset", "db://dw/new"): "al"})])
    assert names(shop, "", owner="al") == ["new"]
    owned = defining.from_flags(shop, "dataset", table, {"owner": "studio"}, amends=True)
    defining.submit(shop, Draft(datasets=[owned]))
    assert names(shop, "studio") == ["studio", "shop.videos"]


def test_the_command_says_what_matched_and_that_there_is_more(project):
    stock(project)
    (hit,) = project.json("search", "total", "amount", "--owner", "storefront", "--kind", "column")
    assert (hit["kind"], hit["name"]) == ("dataset", "db://dw/shop.orders")
    result = project.sched("search", "ordrs", "--limit", "1")
    assert "storefront  name (similar)" in result.stdout
    assert "--limit 0 shows all" in result.stderr
