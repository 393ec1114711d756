set -euo pipefail

say() { printf '\033[%sm%-5s\033[0m %s\n' "$1" "$2" "$3"; }
info() { say 32 INFO "$1"; }
warn() { say 33 WARN "$1"; }
error() { say '1;31' ERROR "$1" >&2; }

rows_of() { tail -n +2 "$1"; }
rows_in() { awk 'END { print NR - (FILENAME ~ /\.csv$/) }' "$1"; }
with_header() { echo "$1"; cat; }
report() { echo "$1=$2" >> "$SCHED_REPORT"; }

# Runs take their time only while the demo's scheduler lives, so none lingers after Ctrl-C.
dawdle() {
  local scheduler
  if [ -e .live ] && read -r scheduler _ < .live && kill -0 "$scheduler" 2> /dev/null; then
    sleep "0.$((RANDOM % 3 + 3))"
  fi
}

# progress STEPS TEXT
progress() {
  local step bar
  for ((step = 1; step <= $1; step++)); do
    dawdle
    printf -v bar '%*s' $((step * 20 / $1)) ''
    printf -v bar '\033[36m%-20s\033[0m %3d%%' "${bar// /#}" $((step * 100 / $1))
    info "$2 $bar"
  done
}

finish() {
  local rows
  rows=$(rows_in "$SCHED_OUTPUT")
  if [ -f "${SCHED_INPUT-}" ]; then
    report rows_read "$(rows_in "$SCHED_INPUT")"
  fi
  report rows_written "$rows"
  info "wrote $rows rows"
}
