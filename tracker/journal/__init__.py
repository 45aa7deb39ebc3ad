"""What a user can do to a journal. Each write is one transaction and one undo step."""
