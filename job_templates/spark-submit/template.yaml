description: Submit a Spark application, and wait for it.
example: sched register clean --template spark-submit -i lake/pay/ -o lake/clean/ --set master=yarn
settings:
  script: {help: 'The application: a Python file, or a jar.', starter: application.py}
  master: {help: 'Such as yarn or local[4]. Default: as Spark is configured.'}
  options: {help: 'More options of spark-submit, like "--class Main --executor-memory 4g".'}
  program: {help: Where spark-submit is., default: spark-submit}
plumbing: [submit_spark.py, job_context.py]
job:
  command: >-
    "$SCHED_PYTHON" -B "$SCHED_WORKSPACE/jobs/_plumbing/submit_spark.py"
  atomic: true
  type: transform
