"""Ideas for new questions, for the weekly round."""
