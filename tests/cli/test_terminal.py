"""What a person sees, through a pseudo-terminal of 80 columns."""

import os
import pty
import subprocess
import termios
from contextlib import suppress

import click

from tests.project import gate


def on_terminal(project, *args, watch=lambda shown: None, **env):
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (24, 80))
    unset = ("COLUMNS", "LINES", "NO_COLOR")
    env = {k: v for k, v in project.env.items() if k not in unset} | {"TERM": "xterm"} | env
    ends = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
    process = subprocess.Popen([*project.command, *args], cwd=project.root, env=env, **ends)
    os.close(theirs)
    shown = b""
    with open(ours, "rb", buffering=0) as screen, suppress(OSError):  # Linux ends it with EIO
        while chunk := screen.read(4096):
            shown += chunk
            watch(shown.decode(errors="replace"))
    assert process.wait() == 0, shown
    return shown.decode()


def test_progress_names_a_job_while_it_runs(project):
    project.define({"[red]slow": {"command": gate("slow")}})

    def let_it_end_once_shown(shown):
        if "running [red]slow" in shown:
            project.open("slow")

    shown = on_terminal(project, "rerun", "[red]slow", watch=let_it_end_once_shown)
    assert "0 of up to 1" in shown
    assert "1 succeeded" in shown
    assert shown.rfind("\x1b[?25h") > shown.rfind("\x1b[?25l"), "the cursor stays hidden"


def test_a_wide_table_fits_the_terminal_and_keeps_names_whole(project):
    job = {"command": "touch marts/payments.csv", "outputs": "marts/payments.csv"}
    project.define({"payments": job | {"owner": "analytics"}})
    project.sched("run")
    lines = click.unstyle(on_terminal(project, "datasets")).splitlines()
    assert max(map(len, lines)) <= 80
    assert {"marts/payments.csv", "analytics", "payments"} <= set(" ".join(lines).split())


def test_colour_is_only_for_a_terminal_that_wants_it(chain):
    yellow = "\x1b[33m"
    assert yellow in on_terminal(chain, "status")
    assert yellow not in on_terminal(chain, "status", NO_COLOR="1")
    assert "\x1b" not in chain.sched("status").stdout
