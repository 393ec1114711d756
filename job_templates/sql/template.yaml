description: Run a SQL file on a connection, in one transaction.
example: sched register totals --template sql -i db://wh/pay -o db://wh/totals
needs: {connection: any}
settings:
  script: {help: 'The SQL file. :date and the other keys are bound.', starter: statements.sql}
plumbing: [run_sql.py, job_context.py, job_database.py, job_sql.py]
job:
  command: >-
    "$SCHED_PYTHON" -B "$SCHED_WORKSPACE/jobs/_plumbing/run_sql.py"
  type: transform
