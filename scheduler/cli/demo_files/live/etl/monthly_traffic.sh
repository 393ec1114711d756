# Adds up the days that have arrived.
. etl/common.sh
progress 3 "summing $SCHED_MONTH"
while IFS= read -r day; do rows_of "$day"; done < "$SCHED_INPUT_LIST" |
  awk -F, -v month="$SCHED_MONTH" '{ views += $3 } END { print month "," NR "," views }' |
  with_header month,days,views > "$SCHED_OUTPUT"
finish
