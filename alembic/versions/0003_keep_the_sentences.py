"""Make room for a corpus's sentences. The three examples of each dependency move to tables of their own."""

from typing import Any

import sqlalchemy as sa
from alembic import op
from alembic.util import CommandError
from sqlalchemy.dialects.postgresql import JSONB

revision = "0003"
down_revision = "0002"

# A view that reads the column which goes must let go of it. It is emptied, not dropped, so that its grants and the
# users' own views on it stay. Its new definition is installed in the same transaction.
_EMPTY_VIEWS = """
    SELECT format('CREATE OR REPLACE VIEW %s AS SELECT %s', v.oid::regclass, (
        SELECT string_agg(format(
            'NULL::%s %s AS %I', format_type(atttypid, atttypmod),
            'COLLATE ' || nullif(attcollation, 0)::regcollation, attname
        ), ', ' ORDER BY attnum)
        FROM pg_attribute WHERE attrelid = v.oid
    ))
    FROM pg_class v WHERE v.oid IN (to_regclass('depstore.preferences'), to_regclass('depstore.examples'))
"""
_OLD_SENTENCES = """
    SELECT relname FROM pg_class JOIN pg_inherits ON inhrelid = oid
    WHERE inhparent = 'depstore.stored_sentences'::regclass
"""
_WITH_EXAMPLES = """
    UPDATE depstore.stored_corpora c SET excerpt_part = id
    WHERE EXISTS (SELECT FROM depstore.stored_excerpts WHERE part = c.id)
    RETURNING id, dependency_part
"""


def _partitioned(name: str, optional: tuple[str, ...] = (), **types: Any) -> None:
    columns = (sa.Column(key, kind, nullable=key in optional) for key, kind in {"part": sa.Integer, **types}.items())
    op.create_table(f"stored_{name}", *columns, schema="depstore", postgresql_partition_by="LIST (part)")


def _index(table: str, *columns: str) -> None:
    op.create_index(f"stored_{table}_{columns[0]}", f"stored_{table}", columns, schema="depstore")


def _add(table: str, **types: Any) -> None:
    for name, kind in types.items():
        op.add_column(f"stored_{table}", sa.Column(name, kind), schema="depstore")


def upgrade() -> None:
    integer, big, text, binary = sa.Integer, sa.BigInteger, sa.Text, sa.LargeBinary
    connection = op.get_bind()
    _add("corpora", sentence_part=integer, excerpt_part=integer)
    op.add_column(
        "stored_sources",
        sa.Column("has_sentences", sa.Boolean, nullable=False, server_default=sa.false()),
        schema="depstore",
    )
    _add("sources", fingerprints=binary, spare_fingerprints=binary, labels=JSONB)

    for name in connection.scalars(sa.text(_OLD_SENTENCES)).all():
        op.rename_table(name, name.replace("sentences", "excerpts"), schema="depstore")
    op.rename_table("stored_sentences", "stored_excerpts", schema="depstore")
    op.execute("ALTER INDEX depstore.stored_sentences_key RENAME TO stored_excerpts_key")
    _partitioned("examples", head=integer, relation=integer, dependent=integer, examples=binary)
    for corpus, dependency_part in connection.execute(sa.text(_WITH_EXAMPLES)).all():
        op.execute(
            f"""CREATE TABLE depstore.stored_examples_{corpus} PARTITION OF depstore.stored_examples
                FOR VALUES IN ({corpus});
            ALTER TABLE depstore.stored_examples_{corpus} REPLICA IDENTITY FULL;
            INSERT INTO depstore.stored_examples_{corpus}
            SELECT {corpus}, head, relation, dependent, examples FROM depstore.stored_dependencies
            WHERE part = {dependency_part} AND examples IS NOT NULL"""
        )
    _index("examples", "head", "relation", "dependent")
    for statement in connection.scalars(sa.text(_EMPTY_VIEWS)).all():
        connection.exec_driver_sql(statement)
    op.drop_column("stored_dependencies", "examples", schema="depstore")
    _add("dependencies", commonest=integer, hits=binary)

    _partitioned(
        "sentences",
        ("dependencies",),
        first=big,
        starts=sa.ARRAY(integer),
        lines=sa.ARRAY(big),
        keys=sa.ARRAY(big),
        ids=text,
        text=text,
        words=binary,
        dependencies=binary,
    )
    _index("sentences", "first")
    _partitioned(
        "passages",
        ("document",),
        first=big,
        stop=big,
        source=integer,
        sentences=integer,
        document=text,
        metadata=JSONB,
    )
    _index("passages", "first")
    _partitioned("occurrences", word=integer, frames=text, frame_counts=binary, hits=binary)
    _index("occurrences", "word")
    _partitioned("originals", number=integer, is_spare=sa.Boolean, description=text, extents=binary, conllu=binary)
    _index("originals", "number")


def downgrade() -> None:
    raise CommandError("A store cannot go back to an earlier format. Restore a backup instead.")
