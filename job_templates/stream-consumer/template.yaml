description: Keep consuming a stream, and publish it to a folder in batches of JSON lines.
example: sched register orders --template stream-consumer -o raw/orders/ --set source=orders.log
needs: {outputs: folder}
settings:
  source: {help: 'What the consumer is given to read, such as a topic.', required: true}
  script: {help: The file that defines the class Consumer., starter: consumer.py}
  batch_rows: {help: Publish once this many records have come., kind: number, default: 10000}
  batch_s: {help: Publish this many seconds after a batch's first record., kind: number, default: 10}
  python: {help: 'The interpreter, such as .venv/bin/python. Default: that of sched.'}
plumbing: [consume.py, job_context.py]
job:
  command: >-
    exec "${SETTING_PYTHON:-$SCHED_PYTHON}" -B -u "$SCHED_WORKSPACE/jobs/_plumbing/consume.py"
  streaming: true
  type: ingest
