description: Run a shell script.
example: sched register clean --template shell -i raw/a.csv -o clean/a.csv
settings:
  script: {help: The shell script., starter: script.sh}
job:
  command: bash -euo pipefail -- "$SETTING_SCRIPT"
  atomic: true
