"""A small shop's catalog, to search in."""

from scheduler.core.findings import End, Finding, SchemaField
from scheduler.operations.lineage import findings
from scheduler.operations.workspace import Workspace
from tests.servers import NOWHERE

TABLES = {
    "shop.orders": ("One row for each order.", "id user_id total_amount shipping.postCode"),
    "shop.order_items": ("", "order_id sku quantity"),
    "shop.order_status": ("", "code"),
    "shop.daily_order": ("", "day"),
    "shop.preorders": ("", "id"),
    "shop.customers": ("People who have an account.", "id emailAddress"),
    "shop.refunds": ("A custmer's money back.", "orders reason"),
    "shop.videos": ("Paid clips from the Café.", "url"),
    "crm.customers": ("", "name"),
    "crm.leavers": ("", "userId"),
    "kr.settlements": ("가맹점 정산금액을 집계", "fee"),
    "kr.payments": ("일별 결제 내역", "amount"),
    "lab.a_b": ("100% of (some) rows [sic]", "x"),
    "lab.axb": ("100 of them", "y"),
}
COMMENTS = {
    "sku": "Stock keeping unit, as on the barcode.",
    "reason": "Why the parcel came back.",
    "fee": "수수료",
    "ticket.seat.row": "Counted from the stage.",
}
DEFINITIONS = {
    "jobs": {
        "billing/invoices": {
            "command": "echo sesame",
            "env": {"PASSWORD": "swordfish"},
            "inputs": ["db://dw/shop.customers"],
            "outputs": ["marts/revenue.csv"],
            "owner": "finance",
            "tags": ["nightly"],
            "type": "transform",
            "description": "Bills everyone.",
        },
        "clicks": {
            "command": "true",
            "outputs": ["kafka://clickstream"],
            "owner": "web",
            "streaming": True,
            "type": "ingest",
        },
    },
    "datasets": {
        "db://dw/crm.leavers": {"terms": ["Churn"], "tags": ["pii"]},
        "db://dw/shop.refunds": {"columns": {"reason": "Chosen at the counter."}},
        "db://dw/shop.bookings": {"schema_from": "proto://events.TicketSold"},
    },
    "glossary": {"Churn": {"description": "Who stopped paying.", "synonyms": ["attrition"]}},
    "namespaces": {"db://dw/shop": {"owner": "storefront"}},
    "owners": {"finance": {"contacts": [f"json://{NOWHERE}/hunter2"]}},
}


def columns(paths):
    return [SchemaField(path, "text", COMMENTS.get(path, "")) for path in paths.split()]


def stock(project):
    project.define(**DEFINITIONS)
    tables, message = Finding("database", "dw"), Finding("proto", "events.proto")
    for name, (description, paths) in TABLES.items():
        tables.descriptions[End("dataset", f"db://dw/{name}")] = description
        tables.schemas[f"db://dw/{name}"] = columns(paths)
    message.descriptions[End("dataset", "proto://events.TicketSold")] = ""
    message.schemas["proto://events.TicketSold"] = columns("ticket ticket.seat ticket.seat.row")
    workbook = Finding("workbook", "Quarterly Board", owners={End("job", "Quarterly Board"): "bi"})
    workspace = Workspace(project.root, project.root)
    findings.record(workspace, [tables, message, workbook])
    return workspace
