"""The interactive parts of `review`, `week`, `inbox` and `ideas`.

A stage is one such part, for example going through the due questions. A `Session` runs a list of stages in order.
"""
