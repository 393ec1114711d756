"""The job's logic. An exception fails the run, and then no output file is published."""


def run(inputs: list[str], outputs: list[str], keys: dict[str, str]) -> dict[str, int]:
    """Make the outputs, and return figures for the run's record.

    `inputs` has every input file or table, `outputs` says where to write, and `keys` is the
    partition, such as {"date": "2027-01-04"}.
    """
    # Replace this copy with your logic.
    rows = 0
    with open(outputs[0], "wb") as output:
        for path in inputs:
            with open(path, "rb") as lines:
                for line in lines:
                    output.write(line)
                    rows += 1
    return {"rows_read": rows, "rows_written": rows}
