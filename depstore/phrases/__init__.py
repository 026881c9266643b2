"""From what users type to the words and phrases of a corpus."""
