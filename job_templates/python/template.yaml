description: Call a Python function with the job's inputs, outputs and partition.
example: sched register clean --template python -i raw/a.csv -o clean/a.csv
settings:
  script: {help: 'The file that defines run(inputs, outputs, keys).', starter: logic.py}
  python: {help: 'The interpreter, such as .venv/bin/python. Default: that of sched.'}
plumbing: [run_python.py, job_context.py]
job:
  command: >-
    "${SETTING_PYTHON:-$SCHED_PYTHON}" -B -u "$SCHED_WORKSPACE/jobs/_plumbing/run_python.py"
  atomic: true
