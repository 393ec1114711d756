"""A reader who follows a page: saves its files, types its commands, and sees what it shows.

| In the page | The reader |
|---|---|
| a `yaml` block that begins with `# NAME.yaml` | saves it |
| a `sh` block | types it into one bash, where each line has to exit with 0 |
| a line that ends in `# exits with N` | expects that |
| a `text` block | expects each line from the last `sh` block, whatever the durations |
| `sched up` | leaves it running, and goes on once it is ready |
"""

import re
import subprocess
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from tests import forked
from tests.docs.pages import blocks
from tests.project import SCHED

# Each `sched` is handed to the test, which can start it much more cheaply than bash could.
_PRELUDE = r"""
set -eo pipefail
exec 3>&1 4<&0 < /dev/null > "$READER/screen" 2>&1
sched() {
  local status call; call=$(mktemp -d "$READER/XXXXXX")
  printf '%s\0' "$@" > "$call/words"; env -0 > "$call/env"; cat > "$call/in"
  echo "$call" >&3; read -r status <&4
  cat "$call/out"; return "$status"
}
"""
_NEXT_BLOCK = "-- next block --"


def follow(page, project, prepare=lambda: None):
    """`prepare` is called once the page's files are there."""
    script, shown = [], []
    for block in blocks(page):
        if block.file_name:
            project.write(block.file_name, block.text)
        elif block.language == "sh" and not block.installs:
            script.append(_expecting_failures(block.text))
            shown.append([])
        elif block.language == "text":
            shown[-1] += block.text.splitlines()
    prepare()
    screens = _type(f"echo '{_NEXT_BLOCK}'\n".join(script), project).split(_NEXT_BLOCK)
    for lines, screen in zip(shown, screens, strict=True):
        printed = set(map(_gist, screen.splitlines()))
        assert [line for line in lines if _gist(line) not in printed] == [], screen


def _expecting_failures(script):
    expecting = r"status=0; \1 || status=$?; [ $status = \2 ]"
    return re.sub(r"^(.*?) +# exits with (\d)$", expecting, script, flags=re.MULTILINE)


def _gist(line):
    return " ".join(re.sub(r"\b[\d.]+m?s\b", "a while", line).split())


def _type(script, project):
    with TemporaryDirectory() as scratch:
        bash = subprocess.Popen(
            ["bash", "-c", _PRELUDE + script],
            cwd=project.root,
            env=project.env | {"READER": scratch},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )
        with closing(bash.stdin), closing(bash.stdout):
            for call in bash.stdout:
                print(_carry_out(Path(call.strip()), project), file=bash.stdin, flush=True)
        screen = Path(scratch, "screen").read_text()
    assert bash.wait() == 0, screen
    assert "Traceback" not in screen, screen
    return screen


def _carry_out(call, project):
    words, variables = ((call / name).read_text().split("\0")[:-1] for name in ("words", "env"))
    env = dict(variable.split("=", 1) for variable in variables)
    if words == ["up"]:
        (call / "out").write_text(project.output_of(project.up()))
        return 0
    argv, folder = [*project.command, *words], env["PWD"]
    if project.command == [SCHED]:
        done = forked.run(argv, folder, env, 120, stdin=call / "in")
    else:  # another installation
        given = (call / "in").read_text()
        done = subprocess.run(
            argv, cwd=folder, env=env, input=given, capture_output=True, text=True
        )
    (call / "out").write_text(done.stdout + done.stderr)
    return done.returncode
