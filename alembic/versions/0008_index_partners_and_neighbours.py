"""Index the common dependencies by count, and make room for the index of neighbours, which `env.py` then fills.

A stored sense also says whose evidence it has.
"""

import sqlalchemy as sa
from alembic import op
from alembic.util import CommandError

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    for column in ("head", "dependent"):
        op.create_index(
            f"stored_dependencies_common_{column}",
            "stored_dependencies",
            [column, "relation", "count"],
            schema="depstore",
            postgresql_where=sa.text("count >= 4"),
        )
    op.create_table(
        "stored_holders",
        sa.Column("part", sa.Integer, nullable=False),
        sa.Column("first", sa.BigInteger, nullable=False),
        sa.Column("contexts", sa.LargeBinary),
        sa.Column("holders", sa.LargeBinary),
        schema="depstore",
        postgresql_partition_by="LIST (part)",
    )
    op.create_index("stored_holders_first", "stored_holders", ["first"], schema="depstore")
    op.add_column("stored_senses", sa.Column("shown_by", sa.Text), schema="depstore")


def downgrade() -> None:
    raise CommandError("A store cannot go back to an earlier format. Restore a backup instead.")
