# Counts one day's visitors and views.
. etl/common.sh
progress 3 "counting $SCHED_DATE"
rows_of "$SCHED_INPUT" |
  awk -F, -v date="$SCHED_DATE" '{ views += $2 } END { print date "," NR "," views }' |
  with_header date,visitors,views > "$SCHED_OUTPUT"
finish
