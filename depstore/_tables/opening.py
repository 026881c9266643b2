"""Opening a table file of any format as numbered records."""

import io
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import IO, NamedTuple

from depstore._tables import delimited, parquet, xlsx
from depstore._tables.files import extension, is_compressed, open_file
from depstore.errors import DepstoreError, InputError, UsageError

Records = Iterator[tuple[int, Sequence[object]]]
_OTHER_SPREADSHEETS = ("xls", "xlsb", "ods", "numbers")


class TablePath(NamedTuple):
    """A table file. A name that does not end in .xlsx or .parquet is that of delimited text."""

    path: str
    encoding: str

    @property
    def kind(self) -> str:
        return {"xlsx": "xlsx", "xlsm": "xlsx", "parquet": "parquet", "pq": "parquet"}.get(extension(self.path), "text")

    def readings(self, stack: ExitStack) -> dict[str, Records]:
        """Each way to read the file, the likeliest first: by sheet for a workbook, by delimiter for text."""
        if extension(self.path) in _OTHER_SPREADSHEETS:
            raise InputError(self.path, None, f".{extension(self.path)} files are not read", "Save it as xlsx or CSV.")
        if self.kind == "text":
            likeliest = "," if extension(self.path) == "csv" else "\t"
            return dict(delimited.splittings(self.lines(stack), self.path, likeliest))
        with self.failures():
            file = self.seekable(stack)
            found = xlsx.sheets(file) if self.kind == "xlsx" else {"": parquet.records(file)}
        return {name: self._checked(records) for name, records in found.items()}

    def lines(self, stack: ExitStack) -> Iterator[str]:
        with self.failures():
            try:
                file = io.TextIOWrapper(self._open(stack), self.encoding, newline="")
            except LookupError as error:
                message = f"There is no text encoding '{self.encoding}'. Try utf-8, cp1252, latin-1 or utf-16."
                raise UsageError(message) from error
            yield from delimited.lines(stack.enter_context(file), self.path)

    def seekable(self, stack: ExitStack) -> IO[bytes]:
        file = self._open(stack)
        if not is_compressed(self.path):
            return file
        expanded = stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        shutil.copyfileobj(file, expanded)
        return expanded

    @contextmanager
    def failures(self) -> Iterator[None]:
        """Turn what the decompressors and the format libraries raise, which has no common base, into InputError."""
        try:
            yield
        except DepstoreError:
            raise
        except (FileNotFoundError, IsADirectoryError, NotADirectoryError, PermissionError) as error:
            raise InputError(self.path, None, str(error.strerror).lower(), "Name a file that you can read.") from error
        except Exception as error:
            cause = f"it is damaged, or not in the format that its name says ({error})"
            raise InputError(self.path, None, cause, "Save or copy it again, or correct its extension.") from error

    def _open(self, stack: ExitStack) -> IO[bytes]:
        return stack.enter_context(open_file(self.path, "rb"))

    def _checked(self, records: Records) -> Records:
        with self.failures():
            yield from records
