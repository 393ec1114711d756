# Fetches the rates. The bank is down for as long as outside/bank_is_down exists.
. etl/common.sh
info "asking the bank for $(rows_in "$SCHED_INPUT") rates"
if [ -e outside/bank_is_down ]; then
  for try in 1 2 3; do warn "GET /v1/rates: 503 Service Unavailable (try $try of 3)"; done
  echo '{"error": "maintenance", "detail": "Rates are being recalculated. Try again shortly."}'
  error 'the bank is closed for maintenance (503 Service Unavailable)'
  exit 1
fi
progress 6 downloading
awk 'BEGIN { euros["GBP"] = 1.17; euros["USD"] = 0.92; euros["CHF"] = 1.05 }
  { print $1 "," ($1 in euros ? euros[$1] : 1) }' "$SCHED_INPUT" |
  with_header currency,euros > "$SCHED_OUTPUT"
finish
