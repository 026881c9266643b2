"""From CoNLL-U bytes to validated trees."""
