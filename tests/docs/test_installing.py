"""The README's installation, the demo and the quickstart, under each Python that is supported."""

import re
import shutil
import subprocess
import tomllib
from pathlib import Path

import pytest

from tests.docs.pages import DOCS, README, ROOT, blocks
from tests.docs.reader import follow

pytestmark = [pytest.mark.slow, pytest.mark.sqlite_only]

_CLASSIFIERS = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["classifiers"]
VERSIONS = re.findall(r"Python :: (3\.\d+)", "\n".join(_CLASSIFIERS))


def find_python(version):
    name = f"python{version}"
    for path in (*Path.home().glob(f".pyenv/versions/*/bin/{name}"), shutil.which(name)):
        # A shim of pyenv's is on the PATH even for a version that it will not run.
        if path and subprocess.run([path, "-V"], capture_output=True).returncode == 0:
            return Path(path)
    pytest.skip(f"{name} is neither on the PATH nor in ~/.pyenv")


@pytest.mark.parametrize("version", VERSIONS)
def test_a_new_user_gets_going(project, tmp_path, version):
    python, clone = find_python(version), tmp_path / "clone"
    shutil.copytree(ROOT, clone, ignore=shutil.ignore_patterns(".*", "__pycache__"))
    project.env.pop("PYTHONPATH", None)
    [install] = [block.text for block in blocks(README, "sh") if block.installs]
    script = install.replace("python3", str(python)).replace("make test", "")
    env = project.env | {"TMPDIR": str(tmp_path)}
    subprocess.run(["bash", "-ec", script], cwd=clone, env=env, check=True)

    project.command = [str(clone / ".venv/bin/sched")]
    follow(DOCS / "quickstart.md", project)
    project.until_reads("count.txt", "3\n")
