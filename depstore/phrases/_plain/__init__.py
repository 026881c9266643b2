"""Reading plain words without a parser: as the tree that the corpus's grammar and counts make likeliest."""
