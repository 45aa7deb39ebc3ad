"""The machinery for reading any table: cells, headers, and columns of probabilities, times and outcomes."""
