"""The one way to open a dataset for read-only queries.

`source` says where the data is, and imports nothing heavy. `opening` opens it, and gives the
`Data` of `shapes`. All that can go wrong is a `source.DataError`.

    with open_data(source_of("orders.csv", definitions, root)) as data:
        [(largest,)] = data.rows(select(func.max(data.column("amount").value)))
"""
