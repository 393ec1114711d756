description: Export a table, or one partition of it, to a Parquet file.
example: sched register export --template table-to-parquet -i db://wh/pay -o lake/pay.parquet
needs: {inputs: table, outputs: file, connection: inputs}
settings:
  columns: {help: 'The columns to export, with commas between them. Default: all.'}
plumbing: [export_table.py, job_context.py, job_data_files.py, job_database.py]
job:
  command: >-
    "$SCHED_PYTHON" -B "$SCHED_WORKSPACE/jobs/_plumbing/export_table.py"
  atomic: true
  type: ingest
