"""Parses what people type: days, numbers, ranges and titles. Callers pass the date in; nothing reads the clock."""
