#!/usr/bin/env bash
# $SCHED_INPUT, $SCHED_INPUT_2...  the inputs; $SCHED_INPUT_LIST lists their files, one a line
# $SCHED_OUTPUT                    where to write; a file is published only if the script succeeds
# $SCHED_DATE, $SCHED_KEY_<NAME>   the partition, if the job has any
set -euo pipefail

if [[ -f "${SCHED_INPUT:-}" && -n "${SCHED_OUTPUT:-}" && "$SCHED_OUTPUT" != *://* ]]; then
  # Replace this copy with your logic.
  cp -- "$SCHED_INPUT" "$SCHED_OUTPUT"
  echo "bytes_read=$(($(wc -c < "$SCHED_INPUT")))" >> "$SCHED_REPORT"
else
  echo "$0 has no logic yet. Write it there." >&2
  exit 1
fi
