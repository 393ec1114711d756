owners:
  analytics: {description: Reports for the whole company.}
  billing: {description: Subscriptions and their payments.}
  checkout: {description: The web shop and its orders.}
  finance: {description: Revenue and sales.}
  growth: {description: Visitors and what they look at.}
  logistics: {description: The depot and its stock.}
  platform: {description: The machines that all this runs on.}
  treasury: {description: Currencies and the bank.}

namespaces:
  finance: {owner: finance}
  ops: {owner: platform}
  shop: {owner: checkout}
  web: {owner: growth}

glossary:
  revenue: {description: "What subscribers have paid, in cents.", synonyms: [income], owner: finance}
  session: {description: One visitor's page views on one day., synonyms: [visit], owner: growth}

checks:
  raw/payments.csv:
    - {rule: unique(id), severity: warning}
    - {rule: "not_null(user, amount)", severity: warning}

datasets:
  shop://orders:
    description: The order feed of the web shop.
    owner: checkout
    probe: bash outside/newest_order.sh
    poll: 15s
  raw/currencies.txt: {owner: treasury, description: The currencies that the shop accepts.}
  raw/visits/{date}.csv: {owner: growth, description: One row for each page view.}
  marts/revenue.csv: {description: One row for each month., terms: [revenue]}
  staging/sessions/{date}.csv: {description: One row for each visitor., terms: [session]}

jobs:
  shop/ingest_orders:
    description: Fetches new orders, and keeps the latest 2,000.
    owner: checkout
    tags: [live, tier-1]
    type: ingest
    command: bash etl/ingest_orders.sh
    inputs: ["shop://orders"]
    outputs: [landing/orders.csv]

  shop/clean_orders:
    description: The orders that can be fulfilled.
    owner: checkout
    tags: [live, tier-1]
    command: bash etl/clean_orders.sh
    inputs: [landing/orders.csv]
    outputs: [staging/orders.csv]
    atomic: true

  shop/stock_levels:
    description: What is left of each product. The depot's service often times out.
    owner: logistics
    tags: [live, external]
    command: bash etl/stock_levels.sh
    inputs: [staging/orders.csv]
    outputs: [marts/stock.csv]
    retries: 2
    retry_delay: 1s

  shop/best_sellers:
    description: The products that sell most.
    owner: analytics
    tags: [live]
    command: bash etl/best_sellers.sh
    env: {PLACES: 3}
    inputs: [staging/orders.csv]
    outputs: [marts/best_sellers.csv]

  shop/front_page:
    description: The best sellers, with their stock, for the shop's front page.
    owner: checkout
    tags: [live, tier-1]
    command: bash etl/front_page.sh
    inputs: [marts/best_sellers.csv, marts/stock.csv]
    outputs: [reports/front_page.txt]

  finance/exchange_rates:
    description: The bank's rate for each accepted currency.
    owner: treasury
    tags: [external]
    type: ingest
    command: bash etl/exchange_rates.sh
    inputs: [raw/currencies.txt]
    outputs: [marts/rates.csv]

  finance/sales:
    description: Sales of each product, in euros.
    owner: finance
    tags: [live, audited]
    command: bash etl/sales.sh
    inputs: [staging/orders.csv, marts/rates.csv]
    outputs: [marts/sales.csv]

  finance/board_report:
    description: Sales, subscriptions and traffic on one page.
    owner: analytics
    tags: [audited]
    command: bash etl/board_report.sh
    inputs: [marts/sales.csv, marts/revenue.csv, "marts/traffic/{month}.csv"]
    outputs: [reports/board.txt]
    allow_partial: true
    atomic: true

  web/sessions:
    description: One day's page views for each visitor.
    owner: growth
    tags: [daily]
    command: bash etl/sessions.sh
    inputs: ["raw/visits/{date}.csv"]
    outputs: ["staging/sessions/{date}.csv"]

  web/daily_traffic:
    description: One day's visitors and page views.
    owner: growth
    tags: [daily]
    command: bash etl/daily_traffic.sh
    inputs: ["staging/sessions/{date}.csv"]
    outputs: ["marts/daily_traffic/{date}.csv"]

  web/monthly_traffic:
    description: The month's traffic, from the days that have arrived.
    owner: growth
    tags: [daily]
    command: bash etl/monthly_traffic.sh
    inputs: ["marts/daily_traffic/{date}.csv"]
    outputs: ["marts/traffic/{month}.csv"]
    allow_partial: true

  ops/disk_usage:
    description: How much room the data takes, measured each minute.
    owner: platform
    tags: [monitoring]
    command: bash etl/disk_usage.sh
    cron: "* * * * *"
    outputs: [reports/disk_usage.txt]
