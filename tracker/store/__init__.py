"""The SQLite file: tables, transactions, undo, upgrades and backups."""
