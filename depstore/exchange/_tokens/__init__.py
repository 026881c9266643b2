"""`contextualize`: from files, sentences or hits to passages, their senses, matrices, and files again."""
