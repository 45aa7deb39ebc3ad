"""Test the forecaster for bias and trends, and suggest better forecasts. docs/evidence.md explains the methods."""
