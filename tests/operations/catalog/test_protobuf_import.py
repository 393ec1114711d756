"""`sched import proto`, and tables that take their schema from a message."""

import sys

import pytest

from scheduler.core.errors import RefusedError
from scheduler.core.findings import Finding, SchemaField
from scheduler.lineage.inputs import Input
from scheduler.operations.catalog.protobuf import importing
from scheduler.operations.catalog.schemas.history import schema
from scheduler.operations.definitions import defining
from scheduler.operations.definitions.drafts import Draft
from scheduler.operations.lineage import findings, tracing
from scheduler.operations.naming import Filter
from scheduler.operations.reports import dataset_details, dataset_listings
from scheduler.operations.workspace import Workspace
from tests.served import Served

PROTO3 = 'syntax = "proto3";\n'
MONEY = f"""{PROTO3}package shop.common;
// An amount of money.
message Money {{
  int64 units = 1; // 원 단위 금액
}}
message Unused {{ bool flag = 1; }}
"""
ORDER = f"""// Copyright 2026 Shop. Licensed under the Apache License.
{PROTO3}package shop;
import "shop/common/money.proto";
import "google/protobuf/timestamp.proto";
import "google/protobuf/wrappers.proto";
// import "left/out.proto";

// A detached remark.

/**
 * One order,
 * as placed.
 */
message Order {{
  /// Leading.
  string id = 1; /* Trailing. */
  google.protobuf.StringValue note = 2;
  google.protobuf.Timestamp at = 3;
  repeated Line lines = 4;
  map<string, common.Money> fees = 5; // By kind.
  // How it was paid.
  oneof payment {{
    string card = 6;
  }}
  Status status = 7;
  optional Order parent = 8; // What it was split from.

  message Line {{
    // ------
    // buf:lint:ignore FIELD_LOWER_SNAKE_CASE
    common.Money price = 1;
  }}
}}
// Where it stands.
enum Status {{
  NEW = 0; // Not paid yet
  PAID = 1;
}}
"""
SHOP = {"api/shop/order.proto": ORDER, "api/shop/common/money.proto": MONEY}


@pytest.fixture
def workspace(tmp_path):
    made = Workspace(tmp_path.resolve(), tmp_path.resolve())
    made.create()
    yield made
    made.store.close()


def send(workspace, files):
    encoded = {n: text if isinstance(text, bytes) else text.encode() for n, text in files.items()}
    return importing.import_proto(
        workspace, [Input.of(*each) for each in encoded.items()], (), on_disk=False
    )


def fields(workspace, name):
    return {
        c.path: (c.type, c.description) for c in dataset_details.dataset(workspace, name).columns
    }


def set_dataset(workspace, name, **values):
    written = defining.from_flags(workspace, "dataset", name, values, amends=True)
    return defining.submit(workspace, Draft(datasets=[written]))[0]


def test_comments_become_descriptions_at_every_depth(workspace):
    assert not send(workspace, SHOP).problems
    assert fields(workspace, "proto://shop.Order") == {
        "id": ("string", "Leading. Trailing."),
        "note": ("google.protobuf.StringValue", ""),
        "at": ("google.protobuf.Timestamp", ""),
        "lines": ("repeated shop.Order.Line", ""),
        "lines.price": ("shop.common.Money", "An amount of money."),
        "lines.price.units": ("int64", "원 단위 금액"),
        "fees": ("map<string, shop.common.Money>", "By kind."),
        "fees.units": ("int64", "원 단위 금액"),
        "card": ("string", "How it was paid."),
        "status": ("shop.Status (enum)", "Where it stands. — Values: NEW (Not paid yet), PAID"),
        "parent": ("shop.Order", "What it was split from. (recursive)"),
    }
    order = dataset_details.dataset(workspace, "proto://shop.Order")
    assert order.description == "One order, as placed."


def test_imports_are_found_above_a_file_and_give_only_the_messages_in_use(project):
    for name, text in SHOP.items():
        project.write(name, text)
    project.write("bad.proto", f"{PROTO3}\nmessage Bad {{ strin a = 1; }}")
    project.sched("init")
    report = project.json("import", "proto", "bad.proto", "api/shop/order.proto", code=1)
    assert [each["name"] for each in report["messages"]] == [
        *("proto://shop.Order", "proto://shop.Order.Line", "proto://shop.common.Money")
    ]
    error = '"strin" is not defined.'
    assert report["problems"] == [{"file": "bad.proto", "line": 3, "error": error}]


def test_only_a_message_that_changed_gets_a_version(workspace):
    send(workspace, SHOP)
    report = send(workspace, SHOP | {"api/shop/order.proto": ORDER.replace("card", "token")})
    changed = [(m.name, m.action) for m in report.messages if m.action != "unchanged"]
    assert changed == [("proto://shop.Order", "changed")]


def test_groups_extensions_editions_and_other_encodings_are_read(workspace):
    old = """// Copyright 2009 Shop.
    message Old {
      // Hits.
      repeated group Hit = 1 { required string url = 2; }
      extensions 100 to 199;
    }
    extend Old {
      optional int32 rank = 100; // Added later.
    }"""
    new = 'edition = "2023";\r\nimport "old.proto";\r\n// 새것\r\nmessage New { Old old = 1; }'
    latin = f"{PROTO3}// café\nmessage Cafe {{}}".encode("latin-1")
    report = send(
        workspace, {"old.proto": old, "new.proto": new.encode("utf-16"), "c.proto": latin}
    )
    assert fields(workspace, "proto://New") == {
        "old": ("Old", ""),
        "old.hit": ("repeated Old.Hit", "Hits."),
        "old.hit.url": ("string", ""),
        "old.rank": ("int32", "Added later."),
    }
    assert dataset_details.dataset(workspace, "proto://New").description == "새것"
    assert report.notes[0].startswith("c.proto:2: bytes that are not UTF-8")


def test_a_nesting_that_would_explode_keeps_its_upper_levels_and_says_so(workspace, monkeypatch):
    monkeypatch.setattr("scheduler.catalog.protobuf.flattening.MOST_FIELDS", 20)
    levels = "".join(f"message M{i} {{ M{i + 1} a = 1; M{i + 1} b = 2; }}" for i in range(60))
    report = send(workspace, {"deep.proto": f"{PROTO3}{levels} message M60 {{ M0 again = 1; }}"})
    top = fields(workspace, "proto://M0")
    assert (len(top), top["b.b.b"]) == (14, ("M3", "(its fields are not listed)"))
    assert "proto://M0 (3 levels)" in report.notes[0]


def test_files_that_are_sent_reach_nothing_on_the_disk(workspace):
    secret = workspace.root / "secret.proto"
    secret.write_text(f"{PROTO3}message Secret {{}}")
    wanted = ("secret.proto", secret, "../secret.proto")
    files = {f"{workspace.root}/{n}.proto": f'{PROTO3}import "{w}";' for n, w in enumerate(wanted)}
    report = send(workspace, files | {f"../../{workspace.root}/x.proto": "message Fine {}"})
    assert [each.name for each in report.messages] == ["proto://Fine"]
    assert [each.line for each in report.problems] == [2, 2, 2]
    assert list(workspace.root.glob("*.proto")) == [secret]


def test_two_different_messages_of_one_name_are_reported(workspace):
    one, other = (f"{PROTO3}message Same {{ bool {name} = 1; }}" for name in "ab")
    (problem,) = send(workspace, {"a.proto": one, "copy.proto": one, "b.proto": other}).problems
    assert (problem.file, list(fields(workspace, "proto://Same"))) == ("b.proto", ["a"])


@pytest.mark.both_stores
def test_a_table_is_linked_to_its_message_for_as_long_as_the_setting_lasts(workspace):
    table, message = "db://dw/orders", "proto://shop.Order"

    def edges(**asked):
        found, _ = tracing.lineage(workspace, tracing.Question(table, **asked))
        return [(edge.start, edge.end, edge.source) for edge in found.edges]

    assert "not imported" in set_dataset(workspace, table, schema_from=message).notes[0]
    assert edges() == [(message, table, "schema from")]
    send(workspace, SHOP)
    assert fields(workspace, table) == fields(workspace, message)
    assert schema(workspace, table).fields == schema(workspace, message).fields
    assert tracing.impact(workspace, message).datasets == [table]

    own = [SchemaField("ID", "text"), SchemaField("card", "text", "Masked.")]
    findings.record(workspace, [Finding("database", "dw", schemas={table: own})])
    assert fields(workspace, table) == {
        "ID": ("text", "Leading. Trailing."),
        "card": ("text", "Masked."),
    }
    assert schema(workspace, table).fields[0].description == "Leading. Trailing."
    assert edges(column="id") == [(f"{message}.id", f"{table}.ID", "schema from")]

    (note,) = set_dataset(workspace, table, schema_from="proto://order").notes
    assert note.endswith(f'Did you mean "{message}"?')
    with pytest.raises(RefusedError, match=f'Did you mean "{message}"'):
        schema(workspace, "proto://shop.order")
    with pytest.raises(RefusedError, match=f"Write it like {message}"):
        set_dataset(workspace, table, schema_from="shop.Order")
    set_dataset(workspace, table, schema_from=None)
    assert edges() == []


def test_a_message_is_never_missing_and_can_be_forgotten_although_it_has_no_edge(workspace):
    send(workspace, SHOP)
    set_dataset(workspace, "proto://shop.Order", owner="shop")
    findings.forget(workspace, "proto", "proto://shop.common.Unused")
    assert [(each.name, each.state) for each in dataset_listings.datasets(workspace, Filter())] == [
        (f"proto://shop.{name}", "imported") for name in ("Order", "Order.Line", "common.Money")
    ]


def test_a_file_that_is_not_protobuf_gets_only_its_first_errors(workspace):
    assert send(workspace, {"notes.proto": "; 가\n" * 5000}).problem_count <= 20


def test_a_field_of_another_enum_breaks_and_a_message_is_listed_until_forgotten(workspace):
    text = PROTO3 + "package a; enum A { X = 0; } enum B { Y = 0; } message M { %s }"
    for enum in "AB":
        fields = f"{enum} one = 1; repeated {enum} many = 2; map<string, {enum}> keyed = 3;"
        send(workspace, {"m.proto": text % fields})
    changes = schema(workspace, "proto://a.M", diff=True).changes
    assert [each.path for each in changes if each.breaking] == ["one", "many", "keyed"]

    [listed] = findings.origins(workspace)
    assert (listed.source, listed.origin) == ("proto", "proto://a.M")
    findings.forget(workspace, listed.source, listed.origin)
    assert findings.origins(workspace) == []


def test_without_protoc_the_extra_is_named(workspace, monkeypatch):
    monkeypatch.setitem(sys.modules, "grpc_tools", None)
    with pytest.raises(RefusedError, match=r"pip install 'sched-workflows\[proto\]'"):
        send(workspace, {"money.proto": MONEY})


def test_files_sent_to_the_api_import_only_each_other(project):
    project.write("local.proto", PROTO3 + "message Local {}")
    project.define({})
    served = Served(project)
    files = {"shop/order.proto": ORDER, "shop/common/money.proto": MONEY}
    files["nosy.proto"] = PROTO3 + 'import "local.proto"; message Nosy { Local a = 1; }'
    report = served.post("import/proto", files=files)
    assert {each["file"] for each in report["problems"]} == {"nosy.proto"}
    hits = served.get("search", role="viewer", q="금액")
    assert "proto://shop.Order" in [hit["name"] for hit in hits]
