"""Tables: the results of queries, and the files that users bring and take away.

Importing this package loads only the standard library.
"""

from depstore.tables.table import Table
from depstore.tables.writing import write_rows

__all__ = ["Table", "write_rows"]
