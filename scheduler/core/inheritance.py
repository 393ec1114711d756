"""What users' commands inherit of the scheduler's environment."""

from collections.abc import Mapping

from scheduler.core.definitions import Catalog


def inherited(environ: Mapping[str, str], catalog: Catalog) -> dict[str, str]:
    """All but the scheduler's settings and every job's secrets."""
    withheld = {name for d in catalog.jobs.values() for name in d.job.secrets}
    withheld |= {"VIRTUAL_ENV", "PWD", "OLDPWD"}
    return {k: v for k, v in environ.items() if not k.startswith("SCHED_") and k not in withheld}
