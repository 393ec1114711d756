"""Turns hourly readings on standard input into one row for each day and airport."""

import csv
import sys
from collections import defaultdict
from statistics import fmean

WET_TOTAL_IN = 0.1
FOGGY_LOWEST_MI = 1
WINDY_MEAN_MPH = 15

Readings = list[dict[str, str]]


def known(readings: Readings, column: str) -> list[float]:
    return [float(reading[column]) for reading in readings if reading[column]]


def classify(readings: Readings) -> str:
    if round(sum(known(readings, "precipitation_in")), 2) >= WET_TOTAL_IN:
        return "wet"
    if min(known(readings, "visibility_mi")) < FOGGY_LOWEST_MI:
        return "foggy"
    if fmean(known(readings, "wind_mph")) >= WINDY_MEAN_MPH:
        return "windy"
    return "fair"


def main() -> None:
    days: dict[tuple[str, str], Readings] = defaultdict(list)
    for reading in csv.DictReader(sys.stdin):
        days[reading["date"], reading["origin"]].append(reading)

    print("date,origin,mean_wind_mph,weather")
    for (date, origin), readings in sorted(days.items()):
        print(f"{date},{origin},{fmean(known(readings, 'wind_mph')):.1f},{classify(readings)}")


if __name__ == "__main__":
    main()
