-- Shared by the queries. What they import stays in memory, so the database is only ever read.
.bail on
.headers on
.mode csv
.separator , "\n"
ATTACH 'file:build/flights.db?mode=ro' AS warehouse;
