"""Runs a command, and writes its seconds and peak bytes to a file: `meter.py FILE COMMAND...`.

A process's peak of memory begins at its parent's size, so this parent is as small as can be.
"""

import os
import sys
import time

report, *command = sys.argv[1:]
began_s = time.perf_counter()
_, status, usage = os.wait4(os.spawnv(os.P_NOWAIT, command[0], command), 0)
seconds = time.perf_counter() - began_s
with open(report, "w") as file:
    print(seconds, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024), file=file)
sys.exit(os.waitstatus_to_exitcode(status))
