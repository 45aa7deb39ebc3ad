"""Compute scores, calibration and conclusions from numpy arrays, with no database, clock or printing.

Start with `columns.py`, which defines the input and the vocabulary, then `analysis.py` and `results.py`.
"""
