"""What is particular to a store on PostgreSQL: setting it up, its limits and its connections."""

import secrets
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from sqlalchemy import func, make_url, select

from benchmarks.round_trips import CountingProxy
from scheduler.core.errors import RefusedError
from scheduler.store import declared, history, lease
from scheduler.store import tables as t
from scheduler.store.postgres import MOST_THREADS, PostgresStore
from tests import stores
from tests.project import Project
from tests.servers import Pooler, execute, free_port

pytestmark = pytest.mark.parametrize("store_kind", ["postgresql"], indirect=True)


def changed(url, **parts):
    return make_url(url).set(**parts).render_as_string(hide_password=False)


@pytest.fixture
def refusal(project):
    def of(url):
        project.env["SCHED_DATABASE_URL"] = url
        said = project.sched("init", code=2).stderr
        assert "s3cret" not in said
        assert said.count("\n") == 1
        return said

    return of


def test_a_url_that_leads_to_no_database_is_refused_with_its_remedy(refusal, postgres_url):
    url = postgres_url
    assert 'user "sched". Check the user and password' in refusal(changed(url, password="s3cret"))
    assert "no password supplied. Check the user" in refusal(url.replace(":s3cret%2Fp%40ss", ""))
    assert '"typo" does not exist. Create it' in refusal(changed(url, database="typo"))
    assert "refused. Start the server" in refusal(changed(url, port=free_port()))
    assert "a parameter that PostgreSQL does not take" in refusal(f"{url}?s3cret=1")
    assert "sslmode" in refusal(f"{url}?sslmode=yes")
    assert "does not take" in refusal(f"{url}?connect_timeout=soon")
    assert "~/.pgpass" in refusal(url.replace("s3cret", "${PASSWORD}"))


def test_a_database_that_cannot_hold_a_store_is_refused_and_left_alone(refusal, postgres_server):
    latin = postgres_server.new_database("TEMPLATE template0 ENCODING 'LATIN1'")
    assert "its encoding is LATIN1" in refusal(latin)

    url = postgres_server.new_database()
    execute(url, "CREATE ROLE guest LOGIN PASSWORD 's3cret'")
    said = refusal(changed(url, username="guest", password="s3cret"))
    assert "permission denied for schema public. Connect as the database's owner" in said
    assert "Create the schema" in refusal(f"{url}?options=-csearch_path%3Dnone")
    assert "primary" in refusal(f"{url}?options=-cdefault_transaction_read_only%3Don")

    # It is at a revision that ours have had too.
    execute(url, "CREATE TABLE alembic_version AS SELECT '0001' AS version_num")
    assert "another application has tables there (alembic_version)" in refusal(url)
    execute(url, "ALTER TABLE alembic_version RENAME TO workspace")
    assert "Give sched a database of its own" in refusal(url)
    assert execute(url, "SELECT count(*) FROM pg_tables WHERE schemaname = 'public'") == [(1,)]


def test_a_pooler_has_to_pool_by_session(refusal, project, postgres_server):
    url = postgres_server.new_database()
    with Pooler(postgres_server, "transaction") as pooler:
        assert "or pool by session" in refusal(pooler.to(url))
    with Pooler(postgres_server, "session") as pooler:
        project.env["SCHED_DATABASE_URL"] = pooler.to(url)
        project.sched("init")


def test_first_commands_at_once_make_one_store_beside_other_tables(tmp_path, postgres_server):
    url = postgres_server.new_database()
    execute(url, "CREATE TABLE orders (id int)")
    with closing(Project(tmp_path / "project", url)) as project, ThreadPoolExecutor() as pool:
        list(pool.map(lambda name: project.sched("register", name, "--", "true"), "abc"))
        assert project.states().keys() == {*"abc"}


def test_stores_in_two_schemas_neither_hear_nor_see_each_others_schedulers(postgres_server):
    url = postgres_server.new_database()
    execute(url, "CREATE SCHEMA one", "CREATE SCHEMA two")
    one, two = (PostgresStore(f"{url}?options=-csearch_path%3D{name}") for name in ("one", "two"))
    with closing(one), closing(two), closing(one.listen("bell")) as listener:
        listener.hold(lease.SCHEDULERS)
        assert (lease.has_schedulers(one), lease.has_schedulers(two)) == (True, False)
        two.notify("bell", "2")
        one.notify("bell", "1")
        while not (heard := listener.hear()):
            pass
        assert heard == b"1"


def test_a_nul_stops_no_write_and_a_name_too_long_to_index_is_refused(store):
    with store.write() as tx:
        tx.event("note", "a\0b")
    with pytest.raises(RefusedError, match="too long"), store.write() as tx:
        declared.add_datasets(tx, [secrets.token_hex(2000)])
    with store.read() as connection:
        assert history.events(connection, last=2**40)[-1].text == "a\ufffdb"
        assert declared.job_ids_named(connection, "a\0") == []


def test_many_threads_share_few_connections_and_ended_ones_are_replaced(store, tmp_path):
    start = threading.Barrier(40)

    def session(_):
        start.wait()
        with store.read() as connection:
            connection.execute(select(func.pg_sleep(0.01)))
            return connection.scalar(select(func.pg_backend_pid()))

    with ThreadPoolExecutor(start.parties) as pool:
        first = set(pool.map(session, range(start.parties)))
        ending = [f"SELECT pg_terminate_backend({pid}, 30000)" for pid in first]
        execute(stores.url_of(tmp_path), *ending)
        assert first.isdisjoint(pool.map(session, range(start.parties)))
    # On a machine that is busy, some tire of waiting.
    assert len(first) <= 2 * MOST_THREADS


def test_a_write_of_events_takes_two_round_trips(store, tmp_path, postgres_server):
    with CountingProxy(postgres_server.port) as counter:
        url = changed(stores.url_of(tmp_path), port=counter.server_address[1])
        with closing(PostgresStore(url)) as counted:
            last_event = counted.counters().last_event
            counter.trips = 0
            with counted.write() as tx:
                tx.event("note", "one")
                tx.event("note", "two")
            assert counter.trips == 2
    with store.read() as connection:
        assert connection.scalar(select(func.max(t.events.c.id))) == last_event + 2


def test_a_databases_own_defaults_cannot_lose_a_commit_or_end_a_listener(postgres_server):
    url = postgres_server.new_database()
    harmful = {
        "synchronous_commit": "off",
        "default_transaction_isolation": "serializable",
        "idle_session_timeout": "60s",
    }
    altering = f"ALTER DATABASE {make_url(url).database} SET"
    execute(url, *(f"{altering} {name} = '{value}'" for name, value in harmful.items()))
    with closing(PostgresStore(url)) as opened, opened.connect() as connection:
        held = [connection.exec_driver_sql(f"SHOW {name}").scalar() for name in harmful]
    assert held == ["on", "read committed", "0"]
