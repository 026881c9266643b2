"""The `alembic` and `sql` folders: inside the package when it comes from a wheel, beside it in a checkout."""

import re
from functools import cache
from pathlib import Path

_PACKAGE = Path(__file__).parent.parent
ROOT = _PACKAGE if (_PACKAGE / "sql").is_dir() else _PACKAGE.parent


@cache
def _queries() -> dict[str, bytes]:
    text = "\n".join(path.read_text("utf-8") for path in sorted((ROOT / "sql" / "queries").glob("*.sql")))
    pieces = re.split(r"^-- name: (\w+)$", text, flags=re.MULTILINE)
    return {name: body.encode() for name, body in zip(pieces[1::2], pieces[2::2], strict=True)}


def query(name: str) -> bytes:
    """The statement headed `-- name: NAME` in `sql/queries`."""
    return _queries()[name]
