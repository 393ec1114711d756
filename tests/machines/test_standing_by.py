"""Several schedulers on one PostgreSQL store."""

import signal
from contextlib import closing

import pytest

from scheduler.core.errors import StoreError
from scheduler.engine import lease_lead
from scheduler.store import lease
from scheduler.store.postgres import PostgresStore
from tests.project import gate
from tests.servers import PASSWORD, Postgres, connected, execute

pytestmark = pytest.mark.parametrize("store_kind", ["postgresql"], indirect=True)

COPY = {"command": "echo ran >> .ran; cp raw out", "inputs": "raw", "outputs": "out"}


def standby(project):
    process = project.spawn("up", "--no-web")
    project.until_printed(process, "Standing by")
    assert "ready" not in project.output_of(process)
    return process


def test_a_command_runs_no_job_on_the_callers_machine(project):
    project.write("raw", "1")
    project.define({"copy": COPY | {"when": "manual"}})
    assert "stored" in project.sched("rerun", "copy", code=1).stderr
    assert "stored" in project.sched("notify", "raw").stdout
    assert project.ran() == []
    assert not (project.root / ".sched/sched.db").exists()
    project.up()
    project.until_reads("out", "1")


def test_the_standby_adopts_what_a_killed_leader_ran_and_down_stops_both(project):
    project.write("raw", "1")
    project.define({"copy": COPY | {"command": f"{gate('copy')}; {COPY['command']}"}})
    leader, second = project.up(), standby(project)
    project.reach("copy")
    leader.kill()
    project.until_printed(second, "is ready")
    project.open("copy")
    project.until(lambda: project.states() == {"copy": "ok"})
    assert project.read(".ran") == "ran\n"
    third = standby(project)
    project.sched("down")
    assert (second.wait(30), third.wait(30)) == (0, 0)


def test_a_leader_that_was_frozen_in_mid_write_wakes_up_to_stand_by(project):
    project.write("raw", "1")
    project.define({"copy": COPY})
    leader, second = project.up(), standby(project)
    project.until(lambda: project.states() == {"copy": "ok"})
    with connected(project.env["SCHED_DATABASE_URL"]) as other:
        # The leader queues up for the row, and gets it once it is frozen.
        other.exec_driver_sql("BEGIN; SELECT * FROM workspace FOR UPDATE")
        project.write("raw", "2")
        waiting = "SELECT count(*) FROM pg_locks WHERE NOT granted"
        project.until(lambda: other.exec_driver_sql(waiting).scalar())
        leader.send_signal(signal.SIGSTOP)
        other.exec_driver_sql("COMMIT")
    project.until_reads("out", "2")
    leader.send_signal(signal.SIGCONT)
    project.until_printed(leader, "Standing by")
    second.terminate()
    project.write("raw", "3")
    project.until_reads("out", "3")
    assert project.read(".ran") == "ran\n" * 3


def test_a_leader_that_wakes_knows_before_it_acts_that_its_term_is_over(project, monkeypatch):
    monkeypatch.setattr(lease_lead, "LEASE_S", 0)
    monkeypatch.setattr(lease_lead, "RENEWAL_INTERVAL_S", 3600)  # as if frozen
    url = project.env["SCHED_DATABASE_URL"]
    with closing(PostgresStore(url)) as one, closing(PostgresStore(url)) as other:
        leadership = lease_lead.LeaseLeadership(one, project.root / ".sched")
        with leadership.post() as post:
            lead = leadership.take()
            lead.check()  # late, but nobody has taken over
            assert lease.take(other, 60)
            project.until(lambda: not lease.has_schedulers(other))
            with pytest.raises(StoreError):
                lead.check()
            lead.release()
            project.until(lambda: not post.is_dismissed(0) and lease.has_schedulers(other))


def test_a_scheduler_outlasts_a_restart_of_its_database(project):
    with Postgres() as server:
        project.env["SCHED_DATABASE_URL"] = server.url
        project.write("raw", "1")
        project.define({"copy": COPY})
        leader = project.up()
        project.until_reads("out", "1")
        server.stop()
        project.write("raw", "2")
        project.until_printed(leader, "trying again")
        assert "s3cret" not in project.sched("status", code=2).stderr + project.output_of(leader)
        server.start()
        project.until_reads("out", "2")


def test_down_stops_a_scheduler_that_is_cut_off_from_the_store(project):
    url = project.env["SCHED_DATABASE_URL"]
    project.sched("init")
    execute(url, f"CREATE ROLE cut_off LOGIN SUPERUSER PASSWORD '{PASSWORD}'")
    leader = project.up(env={"SCHED_DATABASE_URL": url.replace("//sched:", "//cut_off:")})
    execute(
        url,
        "ALTER ROLE cut_off NOLOGIN",
        "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE usename = 'cut_off'",
    )
    project.until_printed(leader, "trying again")
    assert project.json("down") == {"stopped": True}
    assert leader.wait(30) == 0
    assert project.json("down") == {"stopped": False}


def test_down_stops_this_machines_scheduler_though_it_cannot_reach_the_store_either(project):
    url = project.env["SCHED_DATABASE_URL"]
    project.sched("init")
    execute(url, f"CREATE ROLE shut_out LOGIN SUPERUSER PASSWORD '{PASSWORD}'")
    project.env["SCHED_DATABASE_URL"] = url.replace("//sched:", "//shut_out:")
    leader = project.up()
    execute(url, "ALTER ROLE shut_out NOLOGIN")
    assert "this machine has stopped" in project.sched("down", code=2).stderr
    assert leader.wait(30) == 0
    assert "has stopped" not in project.sched("down", code=2).stderr
    project.env["SCHED_DATABASE_URL"] = url


def test_a_connection_that_is_lost_under_the_driver_logs_no_traceback(new_store_url, caplog):
    with closing(PostgresStore(new_store_url())) as store:
        with pytest.raises(StoreError), store.connect() as connection:
            connection.connection.cursor().execute("SELECT pg_terminate_backend(pg_backend_pid())")
        assert not caplog.records
