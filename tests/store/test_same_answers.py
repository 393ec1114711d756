"""Where the two databases would differ, if left to themselves."""

import secrets

import pytest
from sqlalchemy import Double, literal, select

from scheduler.core.names import MAX_MEMBER_BYTES, MAX_VALUE_BYTES
from scheduler.store import declared
from scheduler.store import tables as t
from scheduler.store.lanes import Window
from scheduler.store.portable import among

pytestmark = pytest.mark.both_stores


def test_a_step_of_time_lasts_until_the_next_begins(store):
    steps = (Window(0, 100, 10).step_of(literal(at, Double)) for at in (10.0, 15.5, 19.9, 20.0))
    with store.read() as connection:
        assert connection.execute(select(*steps)).one() == (1, 1, 1, 2)


def test_any_number_of_names_of_any_spelling_can_be_looked_up(store):
    names = ["100%", "%s", "%(name)s", "it's", "back\\slash\\", "?", ":name", "$1", "주문"]
    names += ['"', "__[POSTCOMPILE_name]", "1", "null", "🧾"]
    with store.write() as tx:
        declared.set_pools(tx, dict.fromkeys([*names, "other"], 1))
        wanted = among(t.pools.c.name, [*names, *map(str, range(2, 70_000))])
        found = tx.connection.scalars(select(t.pools.c.name).where(wanted, t.pools.c.slots == 1))
        assert sorted(found) == sorted(names)


def test_the_longest_names_are_stored_and_longer_ones_stop_only_their_dataset(project):
    def deep(size):
        return "/".join(secrets.token_urlsafe(99)[:99] for _ in range(size // 100))

    value = secrets.token_hex(MAX_VALUE_BYTES // 2)
    project.write(f"fits/{deep(MAX_MEMBER_BYTES)}", "")
    project.write(f"deep/{deep(3500)}", "")
    inputs = {"fits": "fits/", "deep": "deep/", "keyed": "q://a/{key}", "long": "q://b/{key}"}
    probes = {"q://a/{key}": value, "q://b/{key}": secrets.token_hex(1500)}
    project.define(
        {name: {"command": "true", "inputs": [dataset]} for name, dataset in inputs.items()},
        datasets={name: {"probe": f"printf '{key}\\t1'"} for name, key in probes.items()},
    )
    project.up()
    project.until(lambda: sorted(project.ran()) == ["fits", "keyed"])
    for job in ("deep", "long"):
        project.until(lambda job=job: "too long" in project.sched("why", job).stdout)
    refused = project.sched("notify", "q://a/{key}", "--partition", f"key={value}0", code=2)
    assert "too long" in refused.stderr
