"""The one rule for "due", as SQL text so that tracker-prompt can use it without SQLAlchemy."""

# Written as a literal, since SQLite uses the partial index of open questions only for a literal.
IS_OPEN = "status = 'open'"
COMES_UP = "coalesce(snoozed_until, due)"
IS_DUE = f"{IS_OPEN} AND {COMES_UP} <= :today"
