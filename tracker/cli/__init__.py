"""The command line. Each command parses its arguments, calls the journal and shows the result."""
