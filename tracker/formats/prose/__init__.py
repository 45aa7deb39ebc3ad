"""Extracts predictions from Markdown, HTML or plain text into a `Table`, which is then read like a spreadsheet.

A "grade" is text that tells how a prediction turned out, such as "wrong". A "mark" is a style, symbol or word whose
meaning the user must give with --marks, such as strikethrough.
"""
