"""What sched tells a command, read from its environment."""

import os
import runpy
import sys
from itertools import count, takewhile
from pathlib import Path
from typing import Any, NoReturn

TIME_KEYS = ("hour", "date", "week", "month")


def setting(name: str) -> str:
    return os.environ.get(f"SETTING_{name.upper()}", "")


def secret(name: str) -> str:
    """The value of the variable that this setting names, if it names one."""
    return os.environ[setting(name)] if setting(name) else ""


def keys() -> dict[str, str]:
    """The partition's keys, such as {"date": "2027-01-04", "region": "eu"}."""
    times = {key: os.environ.get(f"SCHED_{key.upper()}") for key in TIME_KEYS}
    return _prefixed("SCHED_KEY_") | {key: value for key, value in times.items() if value}


def parameters() -> dict[str, str]:
    """The keys, and `country` for each variable like PARAM_COUNTRY."""
    return _prefixed("PARAM_") | keys()


def locations(variable: str) -> list[str]:
    """SCHED_INPUT or SCHED_OUTPUT, and those numbered after it."""
    names = (variable if number == 1 else f"{variable}_{number}" for number in count(1))
    return [os.environ[name] for name in takewhile(os.environ.__contains__, names)]


def only_output() -> str:
    if len(outputs := locations("SCHED_OUTPUT")) != 1:
        sys.exit(f"This job writes one output, but declares {len(outputs)}. Give it one -o.")
    return outputs[0]


def listed(variable: str) -> list[str]:
    """The files or partitions in SCHED_INPUT_LIST or SCHED_CHANGED_LIST."""
    text = os.fsdecode(Path(os.environ[variable]).read_bytes())
    return [line for line in text.split("\n") if line]


def report(**figures: object) -> None:
    with open(os.environ["SCHED_REPORT"], "a", encoding="utf-8") as file:
        file.writelines(f"{key}={value}\n" for key, value in figures.items())


def fail(error: object) -> NoReturn:
    """End the run. sched quotes a log's last line, and a database's first one says the most."""
    headline, _, details = str(error).strip().partition("\n")
    sys.exit(f"{details}\n{headline}".strip())


def from_script(name: str) -> Any:
    """A function or class of the user's own script."""
    script = Path(setting("script")).absolute()
    # Last, so that a job called "json" does not hide the module.
    sys.path.append(str(script.parent))
    defined = runpy.run_path(str(script))
    if name not in defined:
        sys.exit(f"{setting('script')} does not define `{name}`. Add it.")
    return defined[name]


def _prefixed(prefix: str) -> dict[str, str]:
    return {
        name.removeprefix(prefix).lower(): value
        for name, value in os.environ.items()
        if name.startswith(prefix)
    }
