"""From files to counts: read, apply the relation rules, tally, merge."""
