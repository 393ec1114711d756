# Adds up each product's sales, in euros.
. etl/common.sh
progress 7 converting
awk -F, 'NR == FNR { euros[$1] = $2; next } FNR > 1 { sum[$2] += $3 * $4 * euros[$5] }
  END { for (p in sum) printf "%s,%.2f\n", p, sum[p] }' "$SCHED_INPUT_2" "$SCHED_INPUT" |
  sort | with_header product,euros > "$SCHED_OUTPUT"
finish
