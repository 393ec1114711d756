description: Download a URL to a file.
example: >-
  sched register rates --template http-download --cron @daily -o 'raw/{date}.csv'
  --set 'url=https://example.com/rates/{date:%Y%m%d}.csv'
needs: {outputs: file}
settings:
  url: {help: 'What to download. {date}, {date:%Y%m%d} and other keys are filled in.', required: true}
  timeout_s: {help: How many seconds the server may stay silent., kind: number, default: 60}
  min_bytes: {help: A shorter body is a failure., kind: number, default: 1}
  auth_secret:
    help: The name of a variable that holds the Authorization header, such as "Bearer abc".
    kind: secret
plumbing: [download.py, job_context.py]
job:
  command: >-
    "$SCHED_PYTHON" -B "$SCHED_WORKSPACE/jobs/_plumbing/download.py"
  atomic: true
  retries: 2
  timeout: 1h
  type: ingest
