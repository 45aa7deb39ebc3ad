"""`Journal`, the Python interface, and the functions behind it that the command line also calls.

Most of them take a `Ledger`, which is the open journal file with its transactions and undo steps. An `Entry` is a
question with its whole history, and a `Question` is its one-row summary.
"""
