"""Reads and writes files, with one module for each format. `catalog.py` chooses the reader for a file."""
