"""What one poll may cost. Read these as `limits.NAME`, so that tests can lower them."""

from scheduler.datasets.readings import SensorError

#: For connecting, and again for each statement, request or command.
TIMEOUT_S = 30.0
POLL_INTERVAL_S = 60.0
MOST_MEMBERS = 1_000_000
MOST_OUTPUT_BYTES = 64 * 2**20


def check_member_count(count: int) -> None:
    if count > MOST_MEMBERS:
        raise SensorError(
            f"it has over {MOST_MEMBERS:,} files or partitions. "
            "Narrow its name, or sum them up with --probe."
        )
