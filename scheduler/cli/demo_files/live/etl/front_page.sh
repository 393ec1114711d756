# Lists each best seller with its stock.
. etl/common.sh
progress 3 rendering
awk -F, 'NR == FNR { left[$1] = $2; next }
  FNR > 1 { printf "%-8s %5d sold %5d left\n", $1, $2, left[$1] }' \
  "$SCHED_INPUT_2" "$SCHED_INPUT" > "$SCHED_OUTPUT"
finish
