"""Removing old history from the store.

Scheduling reads only the tables of the present, and pruning takes from those only the rows of jobs
that are long gone. A row of history goes once it had been replaced before the cut, so that any
moment since can still be told in full. Nothing that may go is ever needed again, so rows are chosen
without the write lock, and a pass can be killed or run beside another.
"""
