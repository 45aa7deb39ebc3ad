"""Imports a file into the journal: matches its rows to stored questions, plans the changes and applies them."""
