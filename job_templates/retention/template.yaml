description: Delete the time partitions of local files that are past an age, every night.
example: sched register tidy --template retention --set 'pattern=raw/{date}/' --set keep_days=90
settings:
  pattern:
    help: The partitions, like raw/{date}/ or logs/{region}/{hour:%Y%m%d%H}.gz.
    required: true
  keep_days: {help: Keep a partition for this many days after its end., kind: number, required: true}
  dry_run: {help: Only print what would be deleted., kind: switch, default: false}
plumbing: [expire.py, job_context.py]
job:
  command: >-
    "$SCHED_PYTHON" -B "$SCHED_WORKSPACE/jobs/_plumbing/expire.py"
  cron: 30 3 * * *
