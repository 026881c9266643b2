"""Common contexts get class factors too. The factors are dropped, and `env.py` then fits them again."""

from alembic import op
from alembic.util import CommandError

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    partitions = (
        "SELECT inhrelid::regclass::text FROM pg_inherits WHERE inhparent = 'depstore.stored_factors'::regclass"
    )
    for partition in op.get_bind().exec_driver_sql(partitions).scalars().all():
        op.execute(f"DROP TABLE {partition}")


def downgrade() -> None:
    raise CommandError("A store cannot go back to an earlier format. Restore a backup instead.")
