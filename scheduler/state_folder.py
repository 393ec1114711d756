"""The folder that makes a workspace. Finding it takes no slow import."""

from pathlib import Path

STATE_FOLDER = ".sched"


def nearest_root(folder: Path) -> Path | None:
    """Of the workspace that a resolved folder lies in."""
    roots = (each for each in (folder, *folder.parents) if (each / STATE_FOLDER).is_dir())
    return next(roots, None)
