"""Suggests ready-made questions for the commands `week` and `ideas`."""
