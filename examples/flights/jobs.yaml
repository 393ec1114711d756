# How do weather and carriers relate to delays out of New York in 2013?
# No job names another: the order follows from what each one reads and writes.

defaults:
  atomic: true  # Each job writes to $SCHED_OUTPUT, which is published only if it succeeds.
  timeout: 5m

datasets:
  raw/flights.csv: {owner: flight-data, description: Every departure from New York in 2013.}
  raw/airlines.csv: {owner: flight-data, description: Carrier names by code.}
  raw/airports.csv: {owner: flight-data, description: Airport names by code.}
  raw/weather.csv: {owner: meteorology, description: Hourly readings at the three airports.}

jobs:
  clean_flights:
    description: Give each flight a date, and keep the columns that matter for delays.
    command: awk -f etl/clean_flights.awk raw/flights.csv > "$SCHED_OUTPUT"
    inputs: [raw/flights.csv]
    outputs: [build/flights.csv]
    owner: flight-data
    tags: [flights]

  load_flights:
    description: Load the flights into SQLite, and define what counts as late.
    command: sqlite3 -bail "$SCHED_OUTPUT" < etl/load_flights.sql
    inputs: [build/flights.csv]
    outputs: [build/flights.db]
    owner: flight-data
    tags: [flights]
    retries: 1

  clean_weather:
    description: Give each reading a date, and keep wind, precipitation and visibility.
    command: awk -f etl/clean_weather.awk raw/weather.csv > "$SCHED_OUTPUT"
    inputs: [raw/weather.csv]
    outputs: [build/hourly_weather.csv]
    owner: meteorology
    tags: [weather]

  classify_days:
    description: Call each day at each airport wet, foggy, windy or fair.
    command: python3 etl/classify_days.py < build/hourly_weather.csv > "$SCHED_OUTPUT"
    inputs: [build/hourly_weather.csv]
    outputs: [build/daily_weather.csv]
    owner: meteorology
    tags: [weather]

  windiest_days:
    description: The five days with the highest mean wind speed.
    command: ./etl/windiest_days.sh build/daily_weather.csv > "$SCHED_OUTPUT"
    inputs: [build/daily_weather.csv]
    outputs: [build/windiest_days.csv]
    owner: meteorology
    tags: [weather]

  worst_destinations:
    description: The five busy destinations where flights are most often late.
    command: sqlite3 -init etl/setup.sql < etl/worst_destinations.sql > "$SCHED_OUTPUT"
    inputs: [build/flights.db]
    uses: [raw/airports.csv]
    outputs: [build/worst_destinations.csv]
    owner: analytics
    tags: [flights]

  delays_by_weather:
    description: Delays and cancellations in each kind of weather.
    command: sqlite3 -init etl/setup.sql < etl/delays_by_weather.sql > "$SCHED_OUTPUT"
    inputs: [build/flights.db, build/daily_weather.csv]
    outputs: [build/delays_by_weather.csv]
    owner: analytics
    tags: [flights, weather]

  delays_by_carrier:
    description: How often each large carrier is late, in fair weather and in bad.
    command: sqlite3 -init etl/setup.sql < etl/delays_by_carrier.sql > "$SCHED_OUTPUT"
    inputs: [build/flights.db, build/daily_weather.csv]
    uses: [raw/airlines.csv]
    outputs: [build/delays_by_carrier.csv]
    owner: analytics
    tags: [flights, weather]

  report:
    description: The four tables, as one page of Markdown.
    command: python3 etl/report.py build > "$SCHED_OUTPUT"
    inputs:
      - build/delays_by_weather.csv
      - build/delays_by_carrier.csv
      - build/worst_destinations.csv
      - build/windiest_days.csv
    outputs: [report.md]
    owner: analytics
