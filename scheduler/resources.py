"""Finding sched's own parts: its data folders, and the modules that run as processes."""

import sys
from pathlib import Path
from typing import Literal

_PACKAGE = Path(__file__).parent


def resource_folder(name: Literal["alembic", "job_templates", "web"]) -> Path:
    """Inside the package when installed, beside it in a checkout."""
    installed = _PACKAGE / name
    return installed if installed.is_dir() else _PACKAGE.parent / name


def module_command(module: str, *arguments: str | Path) -> list[str]:
    # -P: a module in the user's folder must not stand in for one of ours.
    return [sys.executable, "-P", "-m", module, *map(str, arguments)]
