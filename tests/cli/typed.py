"""Typing commands in the test's own process, where a process for each would prove nothing."""

import shlex
from contextlib import chdir

from click.testing import CliRunner

from scheduler.cli.main import sched


def typed(words, folder, env):
    """The exit code, the output and the remarks."""
    with chdir(folder):
        done = CliRunner().invoke(sched, shlex.split(words), env=env, catch_exceptions=False)
    return done.exit_code, done.stdout_bytes.decode(errors="backslashreplace"), done.stderr
