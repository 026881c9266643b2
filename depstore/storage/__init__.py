"""PostgreSQL: the tables, writing a corpus to them, and reading it back."""
