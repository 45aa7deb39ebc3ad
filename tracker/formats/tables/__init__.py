"""Loads CSV, workbooks and JSON records as a `Table`, and parses its headers, probabilities, times and outcomes."""
