"""Hands the job's application to spark-submit.

Its inputs, outputs and keys go as arguments, since a driver on a cluster has another environment.
"""

import os
import re
import shlex
import shutil
import sys

import job_context as job


def main() -> None:
    if not (program := shutil.which(job.setting("program"))):
        sys.exit(f"There is no {job.setting('program')}. Put it on PATH, or set program.")
    options = shlex.split(job.setting("options"))
    if any(re.search(r"(password|secret|secret\.key)=", word, re.IGNORECASE) for word in options):
        sys.exit("The options hold a password, which `ps` would show. Use a --properties-file.")
    command = [program, "--name", os.environ["SCHED_JOB"]]
    # A standalone cluster would otherwise answer as soon as the application is accepted.
    command += ["--conf", "spark.standalone.submit.waitAppCompletion=true"]
    if master := job.setting("master"):
        command += ["--master", master]
    command += [*options, os.path.abspath(job.setting("script"))]
    command += [f"--input={for_spark(each)}" for each in job.listed("SCHED_INPUT_LIST")]
    command += [f"--output={for_spark(each)}" for each in job.locations("SCHED_OUTPUT")]
    command += [f"--key={key}={value}" for key, value in job.parameters().items()]
    os.execv(program, command)


def for_spark(location: str) -> str:
    # A bare path would mean HDFS, where that is the default file system.
    return f"file://{location}" if location.startswith("/") else location


if __name__ == "__main__":
    main()
