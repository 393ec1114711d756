import shutil
from contextlib import closing

import pytest

from scheduler.resources import resource_folder
from scheduler.store.tables import REVISION
from tests.project import Project
from tests.receivers import Hook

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
def folder(tmp_path):
    """Makes projects on SQLite, or on the database that is given."""
    made = []

    def make(name, store_url=""):
        made.append(Project(tmp_path / name, store_url))
        return made[-1]

    yield make
    for each in made:
        each.close()


@pytest.fixture
def hook():
    with closing(Hook()) as made:
        yield made


@pytest.fixture
def later_scripts(tmp_path):
    """The migrations of a made-up release, which rebuilds tables that others refer to."""
    scripts = shutil.copytree(resource_folder("alembic"), tmp_path / "later" / "alembic")
    (scripts / "versions" / "later.py").write_text(LATER)
    return scripts
