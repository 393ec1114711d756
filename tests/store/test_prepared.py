"""Statements that go straight to the driver."""

import pytest
from sqlalchemy import Column, Integer, MetaData, Table, bindparam, insert, select

from scheduler.store.prepared import Prepared

pytestmark = pytest.mark.both_stores

_PAIRS = Table("pairs", MetaData(), *(Column(name, Integer, primary_key=True) for name in "ab"))


def test_a_write_does_not_ask_for_the_keys_that_the_database_works_out(store):
    """From Python 3.12, sqlite3's `executemany` fails on a statement that returns rows."""
    computed = select(bindparam("given", type_=Integer)).scalar_subquery()
    adding = Prepared(insert(_PAIRS).values(a=computed))
    with store.exclusive() as connection:
        _PAIRS.create(connection)
        adding.write(connection, [{"given": 1, "b": 10}, {"given": 2, "b": 20}])

        assert connection.execute(select(_PAIRS).order_by("a")).all() == [(1, 10), (2, 20)]
        assert "RETURNING" not in adding.sql(connection.dialect)
