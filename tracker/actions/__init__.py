"""The one path from typed text to the journal: text is read into an action, which is shown and then applied."""
