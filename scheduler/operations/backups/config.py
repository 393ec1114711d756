"""The settings that travel in a backup."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from scheduler.core.fields import fields_of
from scheduler.engine.settings import CONFIG_FILE, Settings, read_config

#: They hold passwords, and would lead a restored copy back to the original's servers.
_LEFT_OUT = ("database_url", "broker_url", "server", "token")


def travelling(state_dir: Path) -> str:
    """Written anew, since a comment may hold an old password."""
    return _lines(read_config(state_dir / CONFIG_FILE))


def merge(staged: Path, state_dir: Path) -> None:
    """Make the staged file the workspace's own, with the backup's settings that it lacks."""
    theirs, own = staged / CONFIG_FILE, state_dir / CONFIG_FILE
    taken = read_config(own)
    if added := _lines({k: v for k, v in read_config(theirs).items() if k not in taken}):
        before = own.read_text(encoding="utf-8-sig").rstrip() + "\n" if own.exists() else ""
        theirs.touch()
        theirs.chmod(0o600)
        theirs.write_text(before + added, encoding="utf-8")
    else:
        theirs.unlink(missing_ok=True)


def _lines(values: Mapping[str, Any]) -> str:
    kept = (key for key in values if key in fields_of(Settings) and key not in _LEFT_OUT)
    # JSON spells these values as TOML does.
    return "".join(f"{key} = {json.dumps(values[key], ensure_ascii=False)}\n" for key in kept)
