"""Reads forecasts and commands from the inbox, a text file that the user writes elsewhere, such as on a phone.

tracker never writes to that file. A line is "waiting" until it is "taken" (applied to the journal) or "dropped"
(dismissed). Its "stamp" is the date or time at its start.
"""
