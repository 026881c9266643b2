"""What a corpus's sentences show of its word order and function words. `phrases/` reads plain words by it."""
