"""Make room for each corpus's grammar, which `env.py` then learns; and let look-ups forgive joints and vowel marks."""

import re
import unicodedata
import zlib

import sqlalchemy as sa
from alembic import op
from alembic.util import CommandError

revision = "0007"
down_revision = "0006"

_MARKS = "\u0301\u05b0-\u05bd\u05c1\u05c2\u0640\u064b-\u0652\u0670"
_JOINTS = " _#\u200c"
_ALEFS = "\u0622\u0623\u0625\u0671"


def upgrade() -> None:
    op.add_column("stored_corpora", sa.Column("function_words", sa.Text), schema="depstore")
    op.add_column("stored_corpora", sa.Column("grammar", sa.Text), schema="depstore")
    connection, changed = op.get_bind(), f"[{_MARKS}{_JOINTS}{_ALEFS}]"
    for table, column in (("stored_words", "lemma"), ("stored_forms", "form")):
        select = f"SELECT DISTINCT {column} FROM depstore.{table} WHERE {column} ~ %(changed)s"
        texts = connection.exec_driver_sql(select, {"changed": changed}).scalars().all()
        update = (
            f"UPDATE depstore.{table} SET spelling = checksum"
            f" FROM unnest(%(texts)s::text[], %(checksums)s::integer[]) AS new (text, checksum) WHERE {column} = text"
        )
        connection.exec_driver_sql(update, {"texts": list(texts), "checksums": list(map(_checksum, texts))})


def _checksum(text: str) -> int:
    folded = unicodedata.normalize("NFC", text.lower())
    return zlib.crc32(re.sub(f"[{_ALEFS}]", "\u0627", re.sub(f"[{_MARKS}{_JOINTS}]", "", folded)).encode()) >> 1


def downgrade() -> None:
    raise CommandError("A store cannot go back to an earlier format. Restore a backup instead.")
