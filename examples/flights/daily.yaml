# The same flights as a daily feed: one task for each day, each 7-day window and each month.

defaults:
  atomic: true
  timezone: America/New_York
  owner: flight-data
  tags: [daily]

datasets:
  raw/days/{date}.csv: {owner: flight-data, description: One day's departures from New York.}

jobs:
  day:
    description: Count one day's flights, and those cancelled or late.
    command: awk -f etl/clean_flights.awk "$SCHED_INPUT" | awk -f etl/count_day.awk > "$SCHED_OUTPUT"
    inputs: ["raw/days/{date}.csv"]
    outputs: ["build/days/{date}.csv"]
    since: all  # A new job asks before it starts on over 100 partitions.

  last_7_days:
    description: The share of late flights over the seven days that end on each date.
    command: awk -f etl/sum_days.awk "$SCHED_INPUT_LIST" > "$SCHED_OUTPUT"
    inputs: ["build/days/{date-6..date}.csv"]
    outputs: ["build/last_7_days/{date}.csv"]
    since: 2013-01-07  # Earlier windows would wait for days of 2012.

  month:
    description: The same for each month, once all of its days are in.
    command: awk -f etl/sum_days.awk "$SCHED_INPUT_LIST" > "$SCHED_OUTPUT"
    inputs: ["build/days/{date}.csv"]
    outputs: ["build/months/{month}.csv"]
