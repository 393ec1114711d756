.import --csv build/daily_weather.csv days
.import --csv raw/airlines.csv airlines

SELECT
    name AS carrier,
    count(*) AS flights,
    count(*) FILTER (WHERE weather != 'fair') AS flights_in_bad_weather,
    printf('%.1f', 100 * avg(late) FILTER (WHERE weather = 'fair')) AS late_percent_fair,
    printf('%.1f', 100 * avg(late) FILTER (WHERE weather != 'fair')) AS late_percent_bad
FROM flights
JOIN days USING (date, origin)
JOIN airlines USING (carrier)
GROUP BY name
HAVING count(*) >= 10000
ORDER BY avg(late) DESC, name;
