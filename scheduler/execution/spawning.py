"""Starting a command's process. For the keeper only: it changes the working folder."""

import os
import shutil
import signal
import subprocess

from scheduler.execution.live import LiveFolder
from scheduler.execution.process_table import REPORT_VARIABLE
from scheduler.execution.protocol import Launch

# Python ignores these two, and `subprocess` restores them for the command.
SIGNALS_TO_RESTORE = (signal.SIGPIPE, signal.SIGXFSZ)


class StartError(Exception):
    """Why a command cannot start, in words for its owner."""


class Spawner:
    def __init__(self, live: LiveFolder) -> None:
        self.base_env: dict[str, str] = {}
        self._live = live
        self._null_fd = os.open(os.devnull, os.O_RDONLY)
        self._programs: dict[tuple[str, str], str | None] = {}

    def spawn(self, launch: Launch) -> tuple[int, int]:
        """Start the command in a new session. Returns its pid and the pipe of its output."""
        if not launch.argv:
            raise StartError("the command is empty")
        _make_folders(launch.folders)
        _enter(launch.cwd)
        env = self.base_env | launch.env | self._run_variables(launch)
        program = self._find_program(launch.argv[0], env.get("PATH", os.defpath))
        try:
            return self._spawn(program, launch.argv, env)
        except OSError as error:
            raise StartError(f"{program}: {error.strerror}") from error

    def _run_variables(self, launch: Launch) -> dict[str, str]:
        inputs = changed = self._live.write_list(launch.run_id, "inputs", launch.inputs)
        if launch.changed != launch.inputs:
            changed = self._live.write_list(launch.run_id, "changed", launch.changed)
        return {
            "SCHED_INPUT_LIST": inputs,
            "SCHED_CHANGED_LIST": changed,
            REPORT_VARIABLE: self._live.path(launch.run_id, "report"),
        }

    def _find_program(self, name: str, search_path: str) -> str:
        if "/" in name:
            return name
        program = self._programs.get((name, search_path))
        if not (program and os.access(program, os.X_OK)):
            program = self._programs[name, search_path] = shutil.which(name, path=search_path)
        if not program:
            raise StartError(f"{name} was not found on PATH")
        return program

    def _spawn(self, program: str, argv: list[str], env: dict[str, str]) -> tuple[int, int]:
        read_fd, write_fd = os.pipe()
        try:
            pid = start_session(program, argv, env, self._null_fd, write_fd)
        except BaseException:
            os.close(read_fd)
            raise
        finally:
            os.close(write_fd)
        return pid, read_fd


def start_session(
    program: str, argv: list[str], env: dict[str, str], input_fd: int, output_fd: int
) -> int:
    """Returns the pid, which the caller has to reap."""
    # Not os.posix_spawn: a Python that is built for old C libraries, as conda's is, has no setsid.
    process = subprocess.Popen(
        argv,
        executable=program,
        env=env,
        stdin=input_fd,
        stdout=output_fd,
        stderr=output_fd,
        close_fds=False,  # The keeper's are all closed by exec.
        start_new_session=True,
    )
    process.returncode = 0  # Or `subprocess` would reap it, and take its status and usage.
    return process.pid


def _make_folders(folders: list[str]) -> None:
    for folder in folders:
        try:
            if not os.path.isdir(folder):
                os.makedirs(folder, exist_ok=True)
        except OSError as error:
            raise StartError(f"folder {folder} cannot be made: {error.strerror}") from error


def _enter(folder: str) -> None:
    # The program is looked for from there, and the keeper has no other thread to disturb.
    try:
        os.chdir(folder)
    except FileNotFoundError as error:
        raise StartError(f"folder {folder} does not exist") from error
    except OSError as error:
        raise StartError(f"folder {folder} cannot be entered: {error.strerror}") from error
