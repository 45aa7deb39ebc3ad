"""Runs the command line for `python -m tracker`."""

from tracker.cli.main import main

main()
