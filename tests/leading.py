"""`sched`, but it takes the lead on PostgreSQL as it does on SQLite, so that one story fits both.

With no scheduler up, the real command leaves its request in a shared store, lest a laptop run
production's jobs. Starting a `sched up` for it would run more than the story asks for. And the
lease of a leader that was killed ends here at once, as a file lock does, and not seconds later.
"""

from functools import wraps

from scheduler.cli.main import main as sched
from scheduler.engine.lease_lead import LeaseLeadership

_END_ORPHANED_LEASE = """
    UPDATE lease SET expires_at = 0
    WHERE expires_at > 0 AND holder NOT IN (SELECT application_name FROM pg_stat_activity)"""


def allow(change=setattr):
    change(LeaseLeadership, "is_open_to_commands", True)
    for name in ("take", "is_led"):
        change(LeaseLeadership, name, _without_orphans(getattr(LeaseLeadership, name)))


def main():
    allow()
    sched()


def _without_orphans(method):
    @wraps(method)
    def prompt(leadership):
        with leadership._store.connect() as connection:
            connection.exec_driver_sql(_END_ORPHANED_LEASE)
        return method(leadership)

    return prompt


if __name__ == "__main__":
    main()
