"""Prints the result tables in the given folder as one page of Markdown."""

import csv
import sys
from pathlib import Path

SECTIONS = {
    "By weather": "delays_by_weather.csv",
    "By carrier, with 10,000 flights or more": "delays_by_carrier.csv",
    "Worst destinations, with 1,000 flights or more": "worst_destinations.csv",
    "Windiest days": "windiest_days.csv",
}


def markdown_table(path: Path) -> str:
    header, *rows = csv.reader(path.read_text().splitlines())
    titles = [name.replace("_", " ").capitalize() for name in header]
    return "\n".join(f"| {' | '.join(row)} |" for row in [titles, ["---"] * len(titles), *rows])


def main(folder: Path) -> None:
    print("# Delays out of New York, 2013\n")
    print("A flight is late if it arrives 15 minutes or more behind schedule.")
    print("The weather is that of the whole day at the airport that it left from.")
    for title, name in SECTIONS.items():
        print(f"\n## {title}\n\n{markdown_table(folder / name)}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
