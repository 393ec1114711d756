"""Which Protobuf messages have been imported."""

from sqlalchemy import Connection, func, select

from scheduler.core.protobuf import SCHEME
from scheduler.store import tables as t


def schema_versions(connection: Connection) -> dict[str, int]:
    """By name, the number of each one's newest schema. 0 for one that has had no fields."""
    node, head = t.sighted.c, t.schema_heads.c
    query = select(node.name, func.coalesce(head.version, 0))
    query = query.outerjoin_from(t.sighted, t.schema_heads, head.dataset == node.name)
    query = query.where(node.kind == "dataset", node.name.startswith(SCHEME))
    return dict(connection.execute(query.order_by(node.name)).all())
