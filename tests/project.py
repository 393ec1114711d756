"""A folder in which a test types `sched` commands, as a user would."""

import json
import os
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil

from tests import forked, stores

BIN = Path(sys.executable).parent
SCHED = str(BIN / "sched")
_LEADING = str(Path(__file__).with_name("leading.py"))


def gate(name):
    """Shell text that says it has got this far, and waits until the test opens the gate."""
    return f"echo $$ > .{name}.reached; until [ -e .{name}.open ]; do sleep 0.02; done"


class Project:
    def __init__(self, root, store_url=None, leads=False):
        """With no `store_url` it is on the test's kind of store. An empty one is SQLite."""
        root.mkdir(parents=True)
        self.root = root.resolve()
        self.env = {k: v for k, v in os.environ.items() if not k.startswith("SCHED_")}
        self.env["PATH"] = f"{BIN}{os.pathsep}{os.environ['PATH']}"
        # Every process that the test starts inherits this, so that none is left behind.
        self.env["TEST_PROJECT"] = str(self.root)
        if store_url is not None:
            stores.urls[self.root] = store_url
        if store_url := stores.url_of(root):
            self.env["SCHED_DATABASE_URL"] = store_url
        self._started = []
        self._main = "tests.leading" if leads else "scheduler.cli.main"
        #: What is typed as `sched`.
        self.command = [sys.executable, "-P", _LEADING] if leads else [SCHED]

    def sched(self, *args, code=0, cwd=".", env=None):
        """With an `env`, which may bear on how Python starts, it is started afresh."""
        words, folder = list(map(str, args)), self.root / cwd
        if env is None:
            done = forked.run([SCHED, *words], folder, self.env, 120, self._main)
        else:
            done = subprocess.run(
                [*self.command, *words],
                cwd=folder,
                env=self.env | env,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                text=True,
                timeout=120,
            )
        assert "Traceback" not in done.stderr, done.stderr
        assert done.returncode == code, f"sched {args}\n{done.stdout}{done.stderr}"
        return done

    def json(self, *args, **how):
        return json.loads(self.sched(*args, "--json", **how).stdout)

    def spawn(self, *args, env=None):
        """Start a command in the background. `output_of` reads what it has printed."""
        log = self.root.with_name(f"{self.root.name}-{len(self._started)}.log")
        with log.open("wb") as file:
            process = subprocess.Popen(
                [*self.command, *map(str, args)],
                cwd=self.root,
                env=self.env | (env or {}),
                stdin=subprocess.DEVNULL,
                stdout=file,
                stderr=file,
                start_new_session=True,
            )
        process.log = log
        self._started.append(process)
        return process

    def output_of(self, process):
        return process.log.read_text()

    def until_printed(self, process, text, times=1):
        """Runs of spaces count as one."""
        self.until(lambda: " ".join(self.output_of(process).split()).count(text) >= times)

    def define(self, jobs, **sections):
        """Apply a job file, in a workspace that is made if need be."""
        (self.root / ".sched").mkdir(mode=0o700, exist_ok=True)
        self.write(".jobs.yaml", json.dumps({"jobs": jobs, **sections}))
        self.sched("apply", ".jobs.yaml")

    def reach(self, gate_name):
        """Wait until a command stands at the gate. Returns its shell's process."""
        return psutil.Process(int(self.until(lambda: self.read(f".{gate_name}.reached"))))

    def open(self, gate_name):
        self.write(f".{gate_name}.open", "")

    def until_reads(self, path, text):
        self.until(lambda: self.read(path) == text)

    def children_of(self, process):
        return psutil.Process(process.pid).children()

    def until_gone(self, process):
        def is_gone():
            with suppress(psutil.NoSuchProcess):
                return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
            return True

        self.until(is_gone)

    def up(self, *args, env=None):
        """Without the server, whose start would cost each story a second of a core."""
        return self.serve("--no-web", *args, env=env)

    def serve(self, *args, env=None):
        process = self.spawn("up", "--port", "0", *args, env=env)
        self.until(lambda: "is ready" in self.output_of(process) or process.poll() is not None)
        assert process.poll() is None, self.output_of(process)
        return process

    def worker(self, *args, env=None):
        """It needs SCHED_BROKER_URL in `self.env`, and a scheduler that is up."""
        process = self.spawn("worker", *args, env=env)
        self.until(lambda: "is ready" in self.output_of(process) or process.poll() is not None)
        assert process.poll() is None, self.output_of(process)
        process.name = self.output_of(process).split()[1]
        return process

    def write(self, path, text):
        (self.root / path).parent.mkdir(parents=True, exist_ok=True)
        (self.root / path).write_text(text)

    def read(self, path):
        """The file's text, or None if it is missing."""
        with suppress(FileNotFoundError):
            return (self.root / path).read_text()

    def states(self):
        return {task["job"]: task["state"] for task in self.json("status")}

    def ran(self):
        """The job of each run so far, oldest first."""
        return [run["job"] for run in reversed(self.json("runs", "--limit", "0"))]

    def until(self, condition, timeout_s=30):
        deadline = time.monotonic() + timeout_s
        while not (result := condition()):
            logs = "\n".join(map(self.output_of, self._started))
            assert time.monotonic() < deadline, f"still waiting after {timeout_s} s\n{logs}"
            time.sleep(0.02)
        return result

    def close(self):
        for process in psutil.process_iter():
            with suppress(psutil.Error):
                if process.environ().get("TEST_PROJECT") == str(self.root):
                    process.kill()
        for process in self._started:
            process.kill()
            process.wait()
            assert "Traceback" not in self.output_of(process), self.output_of(process)
