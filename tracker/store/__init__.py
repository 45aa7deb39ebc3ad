"""The SQLite file: models, transactions, undo, upgrades and backups."""
