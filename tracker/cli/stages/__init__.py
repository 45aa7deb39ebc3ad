"""The stages that `review`, `week`, `inbox` and `ideas` are made of, and the session that runs them."""
