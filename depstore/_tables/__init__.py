"""Tables: the results of queries, and the files that users bring and take away."""

from depstore._tables.appending import append_columns
from depstore._tables.reading import TableFile, open_table
from depstore._tables.table import Table
from depstore._tables.writing import file_format, write_rows

__all__ = ["Table", "TableFile", "append_columns", "file_format", "open_table", "write_rows"]
