description: Load CSV, JSON or Parquet files into a table, replacing their earlier load.
example: sched register load --template file-to-table -i 'drop/{file}.csv' --each -o db://wh/pay
needs: {inputs: files, outputs: table, connection: outputs}
settings:
  source:
    help: Where several jobs load one table, a label for this job's rows, kept in _source.
plumbing: [load_files.py, job_context.py, job_data_files.py, job_database.py]
job:
  command: >-
    "$SCHED_PYTHON" -B "$SCHED_WORKSPACE/jobs/_plumbing/load_files.py"
  type: ingest
