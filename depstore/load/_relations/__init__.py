"""From trees to graphs of content words, by the relation rules."""
