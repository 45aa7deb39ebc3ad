"""Generate trivia questions from a table of facts, so that the user can practise with instant answers."""
