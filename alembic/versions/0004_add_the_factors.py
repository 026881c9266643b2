"""Make room for low-rank factors. `env.py` then fits those of each corpus, in the same transaction."""

import sqlalchemy as sa
from alembic import op
from alembic.util import CommandError

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.create_table(
        "stored_factors",
        sa.Column("part", sa.Integer, nullable=False),
        sa.Column("kind", sa.SmallInteger, nullable=False),
        sa.Column("number", sa.SmallInteger, nullable=False),
        sa.Column("data", sa.LargeBinary),
        schema="depstore",
        postgresql_partition_by="LIST (part)",
    )
    op.create_index("stored_factors_kind", "stored_factors", ["kind", "number"], schema="depstore")


def downgrade() -> None:
    raise CommandError("A store cannot go back to an earlier format. Restore a backup instead.")
