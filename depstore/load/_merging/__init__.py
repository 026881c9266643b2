"""From many sources' tallies to distinct dependencies, here or on a cluster."""
