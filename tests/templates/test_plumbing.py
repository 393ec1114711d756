"""Users keep their copies of the plumbing through every upgrade of sched."""

import re
from pathlib import Path

TEMPLATES = Path(__file__).parents[2] / "job_templates"


def test_plumbing_leans_on_one_package_of_sched():
    files = [path for path in TEMPLATES.rglob("*.*") if path.suffix in (".py", ".sh", ".yaml")]
    named = {
        name for path in files for name in re.findall(r"scheduler(?:\.\w+)+", path.read_text())
    }
    assert named == {"scheduler.plumbing.files", "scheduler.plumbing.sql"}
