# Ranks the products, and keeps the first $PLACES.
. etl/common.sh
progress 5 ranking
awk -F, 'NR > 1 { sold[$2] += $3 } END { for (p in sold) print p "," sold[p] }' "$SCHED_INPUT" |
  sort -t, -k2,2nr | sed -n "1,${PLACES}p" | with_header product,sold > "$SCHED_OUTPUT"
finish
