"""Turns typed text into changes to the journal.

An action is a plain record of one change to the journal, such as adding or resolving a question. `reader.py` parses
text into an action, and `apply.py` saves it.
"""
