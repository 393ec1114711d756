.import --csv build/daily_weather.csv days

SELECT
    weather,
    count(*) AS flights,
    printf('%.1f', 100 * avg(late)) AS late_percent,
    printf('%.1f', 100 * avg(cancelled)) AS cancelled_percent,
    printf('%.1f', avg(delay_min)) AS mean_delay_min
FROM flights
JOIN days USING (date, origin)
GROUP BY weather
ORDER BY avg(late) DESC, weather;
