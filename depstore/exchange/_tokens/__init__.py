"""`contextualize`: from files, sentences or hits to stretches, their senses, matrices, and files again."""
