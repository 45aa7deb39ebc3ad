"""The rules for changing a question, as functions that take an `Entry` and return a changed copy.

An `Entry` is a question with its whole history.
"""
