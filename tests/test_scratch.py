"""Temporary folders, and what becomes of those whose processes are killed."""

import subprocess
import sys

from scheduler.scratch import scratch_folder

HOLDER = """
import pathlib, sys
from scheduler.scratch import scratch_folder
with scratch_folder("work-", pathlib.Path(sys.argv[1])) as folder:
    (folder / "copy.csv").write_text("private")
    print(folder.name, flush=True)
    sys.stdin.read()
"""


def test_the_next_folder_removes_that_of_a_killed_process_and_no_other(tmp_path):
    def left_after_another():
        with scratch_folder("work-", tmp_path):
            pass
        return {each.name for each in tmp_path.iterdir()}

    (tmp_path / "work-of-a-user").mkdir()
    argv, pipe = [sys.executable, "-c", HOLDER, tmp_path], subprocess.PIPE
    with subprocess.Popen(argv, stdin=pipe, stdout=pipe, text=True) as holder:
        held = holder.stdout.readline().strip()
        assert left_after_another() == {held, "work-of-a-user"}
        holder.kill()
    assert left_after_another() == {"work-of-a-user"}
