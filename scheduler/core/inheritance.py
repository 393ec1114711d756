"""What users' commands inherit of the scheduler's environment."""

from collections.abc import Mapping

from scheduler.core.definitions import Definitions
from scheduler.core.passwords import VARIABLE, has_login_password

#: A receiver's URL may name these, and commands still need them.
_NO_SECRETS = {"HOME", "HOSTNAME", "LOGNAME", "PATH", "USER"}


def inherited(environ: Mapping[str, str], definitions: Definitions) -> dict[str, str]:
    """All but the scheduler's settings, every job's secrets, and those of receivers."""
    withheld = {name for d in definitions.jobs.values() for name in d.job.secrets}
    urls = [url for owner in definitions.owners.values() for url in owner.contacts]
    urls += [each.url for each in definitions.subscriptions.values() if each.url]
    withheld |= {name for url in urls for name in VARIABLE.findall(url)} - _NO_SECRETS
    withheld |= {"VIRTUAL_ENV", "PWD", "OLDPWD"}
    return {k: v for k, v in without_settings(environ).items() if k not in withheld}


def without_settings(environ: Mapping[str, str]) -> dict[str, str]:
    kept = {name: value for name, value in environ.items() if not name.startswith("SCHED_")}
    if store_password(environ):
        del kept["PGPASSWORD"]
    return kept


def store_password(environ: Mapping[str, str]) -> str | None:
    """The one that libpq takes from the environment, since the store's URL has none."""
    url = environ.get("SCHED_DATABASE_URL")
    return environ.get("PGPASSWORD") if url and not has_login_password(url) else None
