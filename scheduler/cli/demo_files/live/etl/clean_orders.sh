# Drops the orders for nothing.
. etl/common.sh
progress 4 validating
awk -F, 'NR == 1 || $3 > 0' "$SCHED_INPUT" > "$SCHED_OUTPUT"
rejected=$(($(rows_in "$SCHED_INPUT") - $(rows_in "$SCHED_OUTPUT")))
if ((rejected)); then warn "$rejected orders have a quantity of 0, and are left out"; fi
progress 3 writing
report rejected "$rejected"
finish
