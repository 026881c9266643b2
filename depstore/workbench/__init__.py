"""A linguist's daily questions."""
