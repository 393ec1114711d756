"""`sched demo`: real commands in a scratch folder, with a word on each."""

import os
import shlex
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from datetime import datetime, timedelta
from pathlib import Path
from random import Random
from typing import NoReturn

import click

from scheduler.cli import context, options, output
from scheduler.core.errors import RefusedError
from scheduler.engine.settings import Settings

_FILES = Path(__file__).with_name("demo_files")
_LATE_PAYMENTS = "1013,2027-03-29,u07,19.00,paid\n1014,2027-03-30,u08,49.00,paid\n"
_BUG = ("$4 * 100", "$4 * 100 / (")
_DAYS_OF_VISITS = 21
_AGE_OF_MISSING_DAY = 9
_PAGES = ("/", "/search", "/product", "/basket", "/checkout")


@options.command("demo", "sched demo", "sched demo /tmp/try-sched --no-serve")
@click.argument("folder", required=False, metavar="[DIR]", type=click.Path(path_type=Path))
@click.option(
    "--serve/--no-serve",
    default=None,
    help="Go on to a live pipeline and its dashboard. Default: on a terminal.",
)
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    metavar="N",
    help=f"The port to serve on. Default: {Settings().port}, or a free one if that is busy.",
)
@click.pass_context
def demo_command(
    ctx: click.Context, folder: Path | None, serve: bool | None, port: int | None
) -> None:
    """It works in a new temporary folder, or in DIR, which has to be empty, and leaves that
    behind for you to explore."""
    context.require_this_machine()
    serve = output.is_terminal() if serve is None else serve
    if serve and port and not _is_free(port):
        raise RefusedError(f"cannot serve on port {port}. Choose another, or leave --port out.")
    root = _empty_folder(folder and (ctx.find_root().params.get("folder") or Path.cwd()) / folder)
    _break_and_recover(root)
    if serve:
        _grow(root)
        _serve(root, port)
    installed = shutil.which("sched", path=os.path.dirname(sys.executable)) or "sched"
    program = "sched" if shutil.which("sched") == installed else shlex.quote(installed)
    _tell("Now try it live: start the scheduler and its dashboard, then edit raw/payments.csv.")
    output.say(f"  cd {shlex.quote(str(root))} && {program} up")
    _tell("Or see the dashboard with a larger pipeline that keeps running.")
    output.say(f"  {program} demo --serve")


def _break_and_recover(root: Path) -> None:
    _copy("story", root)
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


def _grow(root: Path) -> None:
    """Give the dashboard some history. All of it comes from real runs."""
    _copy("live", root)
    _write_visits(root / "raw" / "visits")
    _tell("Twelve more jobs join, with a feed of orders and three weeks of page views.")
    _sched(root, "apply", "live.yaml", quiet=True)
    _sched(root, "run", quiet=True)

    _tell("One of them is changed, and more orders come in.")
    _sched(root, "set", "shop/best_sellers", "--env", "PLACES=5", quiet=True)
    _sched(root, "run", "shop/front_page", "finance/board_report", "ops/disk_usage", quiet=True)

    _tell("A currency is added just while the bank is down, so finance/exchange_rates fails.")
    outage = root / "outside" / "bank_is_down"
    outage.touch()
    with (root / "raw" / "currencies.txt").open("a") as currencies:
        currencies.write("CHF\n")
    _sched(root, "run", expecting=1, quiet=True)
    outage.unlink()


def _write_visits(folder: Path) -> None:
    folder.mkdir()
    random, today = Random(0), datetime.now().astimezone().date()
    for age in range(1, _DAYS_OF_VISITS + 1):
        views = range(random.randint(200, 400))
        rows = (f"v{random.randrange(150)},{random.choice(_PAGES)}\n" for _ in views)
        if age != _AGE_OF_MISSING_DAY:
            day = folder / f"{today - timedelta(days=age)}.csv"
            day.write_text("visitor,page\n" + "".join(rows))


def _serve(root: Path, port: int | None) -> NoReturn:
    if port is None:
        port = Settings().port if _is_free(Settings().port) else 0
    # The scripts read this to slow down. The process id stays the same across exec.
    (root / ".live").write_text(f"{os.getpid()} {time.time():.0f}\n")
    _tell("The bank is back. Open the dashboard, find the failure, and press Rerun.")
    output.say("New orders arrive every 15 s for the first hour, and less often after that.")
    output.say(f"The files are in {root}. Ctrl-C stops the demo.")
    argv = _announce("up", "--quiet", "--port", str(port))
    sys.stdout.flush()
    os.chdir(root)
    os.execve(sys.executable, argv, _environment())


def _is_free(port: int) -> bool:
    try:
        socket.create_server((Settings().host, port)).close()
    except OSError:
        return False
    return True


def _empty_folder(folder: Path | None) -> Path:
    root = (folder or Path(tempfile.mkdtemp(prefix="sched-demo-"))).resolve()
    if root.exists() and (not root.is_dir() or any(root.iterdir())):
        raise RefusedError(f"{root} is in use, and the demo writes files. Name an empty folder.")
    return root


def _copy(part: str, root: Path) -> None:
    for source in filter(Path.is_file, (_FILES / part).rglob("*")):
        target = root / source.relative_to(_FILES / part)
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, target)


def _tell(text: str) -> None:
    output.say(click.style(f"\n# {text}", fg="cyan"))


def _announce(*arguments: str) -> list[str]:
    """Show a command as it would be typed, and return what runs it."""
    output.say(output.bold(f"$ sched {shlex.join(arguments)}"))
    return [sys.executable, "-m", "scheduler", *arguments]


def _environment() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if not name.startswith("SCHED_")}


def _sched(root: Path, *arguments: str, expecting: int = 0, quiet: bool = False) -> None:
    argv, env = _announce(*arguments), _environment()
    done = subprocess.run(argv, cwd=root, env=env, capture_output=quiet, text=True, check=False)
    if done.returncode != expecting:
        if quiet:
            output.remark(done.stdout + done.stderr)
        output.remark("That step did not end as the demo expects, so it stops here.")
        raise click.exceptions.Exit(1)
