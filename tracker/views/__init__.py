"""Renders results as terminal text, JSON, HTML and Markdown.

A `render_` function for the terminal draws on the `Screen` that it is given, and a `describe_` function returns text.
"""
