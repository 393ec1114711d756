.import --csv raw/airports.csv airports

SELECT
    coalesce(name, destination) AS airport,
    count(*) AS flights,
    printf('%.1f', 100 * avg(late)) AS late_percent
FROM flights
LEFT JOIN airports ON faa = destination
GROUP BY destination
HAVING count(*) >= 1000
ORDER BY avg(late) DESC, destination
LIMIT 5;
