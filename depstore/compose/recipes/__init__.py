"""The recipes that depstore comes with, one in each file."""
