CREATE TABLE flights (
    date        TEXT NOT NULL,
    origin      TEXT NOT NULL,
    destination TEXT NOT NULL,
    carrier     TEXT NOT NULL,
    cancelled   INTEGER NOT NULL,
    delay_min   INTEGER,
    late        INTEGER AS (delay_min >= 15)
);

.import --csv --schema temp build/flights.csv imported

-- A flight that never arrived has no delay, and must not count as on time.
INSERT INTO flights
SELECT date, origin, destination, carrier, cancelled, nullif(delay_min, '') FROM imported;
