"""Make room for what `precompute` stores."""

import sqlalchemy as sa
from alembic import op
from alembic.util import CommandError
from sqlalchemy.dialects.postgresql import JSONB

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.create_table(
        "stored_neighbours",
        *_keys(),
        sa.Column("neighbours", sa.ARRAY(sa.Integer), nullable=False),
        sa.Column("scores", sa.ARRAY(sa.Double), nullable=False),
        schema="depstore",
    )
    op.create_table(
        "stored_senses",
        *_keys(),
        sa.Column("sense", sa.Integer, primary_key=True),
        sa.Column("share", sa.Double, nullable=False),
        sa.Column("count", sa.BigInteger, nullable=False),
        sa.Column("neighbours", sa.ARRAY(sa.Text), nullable=False),
        sa.Column("collocates", JSONB, nullable=False),
        sa.Column("frames", sa.ARRAY(sa.Text), nullable=False),
        sa.Column("examples", sa.ARRAY(sa.Text), nullable=False),
        schema="depstore",
    )


def _keys() -> list[sa.Column[int]]:
    return [
        sa.Column(
            "corpus", sa.Integer, sa.ForeignKey("depstore.stored_corpora.id", ondelete="CASCADE"), primary_key=True
        ),
        sa.Column("generation", sa.Integer, nullable=False),
        sa.Column("word", sa.Integer, primary_key=True),
    ]


def downgrade() -> None:
    raise CommandError("A store cannot go back to an earlier format. Restore a backup instead.")
