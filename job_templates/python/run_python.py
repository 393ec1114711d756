"""Calls `run` in the job's script, and reports the figures that it returns."""

import job_context as job


def main() -> None:
    run = job.from_script("run")
    figures = run(job.listed("SCHED_INPUT_LIST"), job.locations("SCHED_OUTPUT"), job.keys())
    job.report(**figures or {})


if __name__ == "__main__":
    main()
