# Counts each visitor's views.
. etl/common.sh
progress 5 "grouping $SCHED_DATE"
awk -F, 'NR > 1 { views[$1]++ } END { for (v in views) print v "," views[v] }' "$SCHED_INPUT" |
  sort | with_header visitor,views > "$SCHED_OUTPUT"
finish
