"""Other layouts of parsed text. Each is rewritten as CoNLL-U, a block at a time, for the one reader."""
