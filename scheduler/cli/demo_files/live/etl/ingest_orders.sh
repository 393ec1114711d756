# Adds the new orders, and keeps the latest 2,000.
. etl/common.sh
count=$((RANDOM % 150 + 50))
info "the shop has $count new orders"
progress 5 fetching
touch "$SCHED_OUTPUT"
{
  echo id,product,quantity,price,currency
  rows_of "$SCHED_OUTPUT" | tail -n $((2000 - count))
  awk -v count="$count" -v run="$SCHED_RUN_ID" 'BEGIN {
    srand(run)
    split("kettle teapot grinder mug scale filter tray flask", products)
    split("EUR GBP USD", currencies)
    for (n = 1; n <= count; n++) {
      product = int(rand() * rand() * 8) + 1
      printf "%d-%d,%s,%d,%d,%s\n", run, n, products[product], rand() * 3 + 0.97,
        60 - product * 6, currencies[int(rand() * 3) + 1]
    }
  }'
} > "$SCHED_OUTPUT.tmp"
mv "$SCHED_OUTPUT.tmp" "$SCHED_OUTPUT"
report new_orders "$count"
finish
