"""`sched demo`: real commands in a scratch folder, with a word on each."""

import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import click

from scheduler.cli import options, output
from scheduler.core.errors import RefusedError

_FILES = Path(__file__).with_name("demo_files")
_LATE_PAYMENTS = "1013,2027-03-29,u07,19.00,paid\n1014,2027-03-30,u08,49.00,paid\n"
_BUG = ("$4 * 100", "$4 * 100 / (")


@options.command("demo", "sched demo", "sched demo /tmp/try-sched")
@click.argument("folder", required=False, metavar="[DIR]", type=click.Path(path_type=Path))
@click.pass_context
def demo_command(ctx: click.Context, folder: Path | None) -> None:
    """It works in a new temporary folder, or in DIR, which has to be empty, and leaves that
    behind for you to explore."""
    root = _lay_out(folder and (ctx.find_root().params.get("folder") or Path.cwd()) / folder)
    script = root / "etl" / "payments.sh"
    working = script.read_text()

    _tell("Four jobs of three owners. Each says only what it reads and writes.")
    _sched(root, "init")
    _sched(root, "apply", "jobs.yaml")
    _tell("The graph follows from that, and so does the order.")
    _sched(root, "lineage", "raw/payments.csv")
    _sched(root, "run")

    _tell("Two more payments arrive, but a typo has got into etl/payments.sh.")
    with (root / "raw" / "payments.csv").open("a") as payments:
        payments.write(_LATE_PAYMENTS)
    script.write_text(working.replace(*_BUG))
    _sched(root, "run", expecting=1)
    _tell("Nothing below the failure has read what it left behind.")
    _sched(root, "status")

    _tell("The typo is fixed. One rerun recovers the whole chain.")
    script.write_text(working)
    _sched(root, "rerun", "payments")
    output.say(f"\n{output.bold('$ cat reports/monthly.txt')}")
    output.say((root / "reports" / "monthly.txt").read_text().rstrip())

    _tell("Now try it live: start the scheduler, then edit raw/payments.csv.")
    installed = shutil.which("sched", path=os.path.dirname(sys.executable)) or "sched"
    program = "sched" if shutil.which("sched") == installed else shlex.quote(installed)
    output.say(f"  cd {shlex.quote(str(root))} && {program} up")


def _lay_out(folder: Path | None) -> Path:
    root = (folder or Path(tempfile.mkdtemp(prefix="sched-demo-"))).resolve()
    if root.exists() and (not root.is_dir() or any(root.iterdir())):
        raise RefusedError(f"{root} is in use, and the demo writes files. Name an empty folder.")
    for source in filter(Path.is_file, _FILES.rglob("*")):
        target = root / source.relative_to(_FILES)
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, target)
    return root


def _tell(text: str) -> None:
    output.say(click.style(f"\n# {text}", fg="cyan"))


def _sched(root: Path, *arguments: str, expecting: int = 0) -> None:
    output.say(output.bold(f"$ sched {shlex.join(arguments)}"))
    env = {name: value for name, value in os.environ.items() if not name.startswith("SCHED_")}
    argv = [sys.executable, "-m", "scheduler", *arguments]
    if subprocess.run(argv, cwd=root, env=env, check=False).returncode != expecting:
        output.remark("That step did not end as the demo expects, so it stops here.")
        raise click.exceptions.Exit(1)
