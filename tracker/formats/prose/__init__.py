"""Predictions in Markdown, HTML or plain text, which become a table like any other."""
