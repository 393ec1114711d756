import shutil

import pytest

from scheduler.resources import resource_folder
from scheduler.store.tables import REVISION

LATER = f"""
import sqlalchemy as sa
from alembic import op

revision = "later"
down_revision = "{REVISION}"

def upgrade():
    for table in ("runs", "requests", "credentials", "events", "workspace"):
        with op.batch_alter_table(table) as batch:
            batch.add_column(sa.Column("note", sa.Text, server_default="-"))
            batch.alter_column("note", nullable=False)
"""


@pytest.fixture
def later_scripts(tmp_path):
    """The migrations of a made-up release, which rebuilds tables that others refer to."""
    scripts = shutil.copytree(resource_folder("alembic"), tmp_path / "later" / "alembic")
    (scripts / "versions" / "later.py").write_text(LATER)
    return scripts
