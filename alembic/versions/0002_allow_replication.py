"""Give the partitions a replica identity. The views that come with this format refuse a stale read."""

import sqlalchemy as sa
from alembic import op
from alembic.util import CommandError

revision = "0002"
down_revision = "0001"

_PARTITIONS = """
    SELECT oid::regclass::text FROM pg_class
    WHERE relnamespace = 'depstore'::regnamespace AND relkind = 'r' AND relispartition
"""


def upgrade() -> None:
    for partition in op.get_bind().scalars(sa.text(_PARTITIONS)).all():
        op.execute(f"ALTER TABLE {partition} REPLICA IDENTITY FULL")


def downgrade() -> None:
    raise CommandError("A store cannot go back to an earlier format. Restore a backup instead.")
