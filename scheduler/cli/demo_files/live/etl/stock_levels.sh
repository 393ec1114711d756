# Works out what is left. Every fourth call to the depot fails, starting with the second.
. etl/common.sh
calls=$(($(cat outside/depot_calls 2> /dev/null || echo 0) + 1))
echo "$calls" > outside/depot_calls
info "attempt $SCHED_ATTEMPT"
progress 3 'asking the depot'
if ((calls % 4 == 2)); then
  error 'GET /v2/stock: the depot did not answer in time (504 Gateway Timeout)'
  exit 1
fi
progress 3 reconciling
awk -F, 'NR > 1 { sold[$2] += $3 } END { for (p in sold) print p "," 2500 - sold[p] }' \
  "$SCHED_INPUT" | sort | with_header product,left > "$SCHED_OUTPUT"
finish
