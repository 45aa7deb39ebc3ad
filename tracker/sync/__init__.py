"""Keep a journal the same on several computers, through a shared folder such as Dropbox.

Each computer writes one file there and reads the others. Start with `versions.py`, `merge.py` and `rounds.py`.
"""
