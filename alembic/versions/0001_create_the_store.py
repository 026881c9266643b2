"""Create the store."""

from typing import Any

import sqlalchemy as sa
from alembic import op
from alembic.util import CommandError

revision = "0001"
down_revision = None


def _columns(optional: tuple[str, ...] = (), **types: Any) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind, nullable=name in optional, autoincrement=False) for name, kind in types.items()]


def _table(name: str, *items: Any, **options: Any) -> None:
    op.create_table(f"stored_{name}", *items, schema="depstore", **options)


def _of_corpus(name: str, *columns: sa.Column[Any]) -> None:
    corpus = sa.ForeignKeyConstraint(["corpus"], ["depstore.stored_corpora.id"], ondelete="CASCADE")
    _table(name, *_columns(corpus=sa.Integer, id=sa.Integer), *columns, sa.PrimaryKeyConstraint("corpus", "id"), corpus)


def _partitioned(name: str, optional: tuple[str, ...] = (), **types: Any) -> None:
    _table(name, *_columns(optional, part=sa.Integer, **types), postgresql_partition_by="LIST (part)")


def _index(table: str, *columns: str, **options: Any) -> None:
    op.create_index(f"stored_{table}_{columns[0]}", f"stored_{table}", columns, schema="depstore", **options)


def upgrade() -> None:
    integer, big, text = sa.Integer, sa.BigInteger, sa.Text
    op.execute("CREATE SEQUENCE depstore.generations AS integer")
    _table(
        "corpora",
        *_columns(id=integer, name=text, generation=integer, dependency_part=integer, measure=text, top=integer),
        *_columns(("language",), rules=text, language=text, examples=sa.Boolean),
        *_columns(words=big, dependencies=big, space_totals=sa.ARRAY(big)),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("name"),
    )
    _of_corpus(
        "sources",
        *_columns(name=text, is_stream=sa.Boolean, digest=text, scheme=text, language=text),
        *_columns(sentences=big, tokens=big, skipped=big),
        sa.Column("loaded", sa.DateTime(timezone=True), nullable=False, server_default=sa.func.now()),
    )
    _of_corpus("relations", *_columns(name=text, total=big))
    _index("relations", "name", postgresql_using="hash")

    _partitioned(
        "words",
        id=integer,
        count=big,
        total=big,
        contexts=integer,
        spelling=integer,
        space=sa.SmallInteger,
        inflected=sa.Boolean,
        pos=text,
        lemma=text,
    )
    _index("words", "id")
    _index("words", "lemma", postgresql_using="hash")
    _index("words", "spelling")
    _partitioned("forms", word=integer, count=big, spelling=integer, form=text)
    _index("forms", "spelling")
    _partitioned(
        "dependencies",
        ("examples",),
        head=integer,
        relation=integer,
        dependent=integer,
        count=big,
        transitive=big,
        examples=sa.LargeBinary,
    )
    _index("dependencies", "head", "relation", "dependent")
    _index("dependencies", "dependent", "relation")
    _partitioned(
        "contexts",
        ("members", "weights"),
        id=big,
        total=big,
        relation_total=big,
        members=sa.ARRAY(integer),
        weights=sa.ARRAY(sa.Double),
    )
    _index("contexts", "id")
    _partitioned("vectors", word=integer, contexts=sa.ARRAY(big), weights=sa.ARRAY(sa.Double), details=sa.LargeBinary)
    _index("vectors", "word")
    _partitioned("sentences", ("text",), source=integer, key=big, line=big, text=text)
    _index("sentences", "key")


def downgrade() -> None:
    raise CommandError("This is the first format. To destroy the store, run: DROP SCHEMA depstore CASCADE")
