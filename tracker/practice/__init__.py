"""Questions whose answers are known, made from one table of facts."""
