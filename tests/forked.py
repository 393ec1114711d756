"""Running `sched` in a process that is forked from one which has done its imports.

They take most of a short command's time, and the stories type thousands of commands.
"""

import multiprocessing
import os
import sys
import time
from importlib import import_module
from subprocess import CompletedProcess
from tempfile import TemporaryDirectory

_PRELOADED = ("define", "run", "status", "lists", "details", "act", "tracing", "service")

_context = multiprocessing.get_context("forkserver")
_context.set_forkserver_preload(
    [
        *(__name__, "alembic.command", "scheduler.cli.main", "scheduler.engine.loop"),
        *("tests.leading", "sqlalchemy.dialects.postgresql"),
        *(f"scheduler.cli.{module}" for module in _PRELOADED),
    ]
)


def run(argv, cwd, env, timeout_s, main="scheduler.cli.main", stdin=os.devnull):
    with TemporaryDirectory() as scratch:
        outputs = [os.path.join(scratch, name) for name in ("out", "err")]
        process = _context.Process(target=_become, args=(main, argv, cwd, env, [stdin, *outputs]))
        process.start()
        process.join(timeout_s)
        if process.exitcode is None:
            process.kill()
            raise TimeoutError(f"{argv} is still going after {timeout_s} s")
        return CompletedProcess(argv, process.exitcode, *map(_text_of, outputs))


def _become(module, argv, cwd, env, streams):
    main = import_module(module).main
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(env)
    time.tzset()
    for descriptor, path in enumerate(streams):
        os.dup2(os.open(path, os.O_RDWR | os.O_CREAT), descriptor)
    sys.argv, sys.stdin = argv, os.fdopen(0, closefd=False)  # multiprocessing has closed its own
    main()


def _text_of(path):
    with open(path) as file:
        return file.read()
