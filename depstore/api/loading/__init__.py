"""Adding to a corpus, and weighing it again."""
