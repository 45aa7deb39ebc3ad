"""Pure numpy functions from arrays to frozen results: no database, clock or printing."""
