"""`sched`, but with no scheduler up it leads on PostgreSQL too, as it does on SQLite.

The real command refuses to, lest a laptop run production's jobs. Starting a `sched up` instead
would run more than a story asks for. With this, the same story holds on both stores.
"""

from scheduler.cli.main import main as sched
from scheduler.engine.lease_lead import LeaseLeadership


def main():
    LeaseLeadership.is_open_to_commands = True
    sched()


if __name__ == "__main__":
    main()
