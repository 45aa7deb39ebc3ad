"""Terminal, JSON and HTML views of result records. Nothing here computes a figure."""
