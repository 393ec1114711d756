"""The schema. Change it only together with a migration in `alembic/versions`.

History is append-only: definitions, runs, versions, members and events. Only a run that never
began is deleted, until `pruning` takes what is old; a new table needs a place in its lists.
Start-up reads the present, and none of the past. Times are seconds since the
epoch, ids are never reused, and names are labels.
"""

from scheduler.store.tables.base import metadata as metadata
from scheduler.store.tables.checks import check_results as check_results
from scheduler.store.tables.checks import check_states as check_states
from scheduler.store.tables.declared import connections as connections
from scheduler.store.tables.declared import credentials as credentials
from scheduler.store.tables.declared import datasets as datasets
from scheduler.store.tables.declared import definitions as definitions
from scheduler.store.tables.declared import items as items
from scheduler.store.tables.declared import jobs as jobs
from scheduler.store.tables.declared import mentions as mentions
from scheduler.store.tables.declared import pools as pools
from scheduler.store.tables.incidents import incidents as incidents
from scheduler.store.tables.lineage import external_runs as external_runs
from scheduler.store.tables.lineage import external_shapes as external_shapes
from scheduler.store.tables.lineage import inventory as inventory
from scheduler.store.tables.lineage import links as links
from scheduler.store.tables.lineage import queried as queried
from scheduler.store.tables.lineage import sighted as sighted
from scheduler.store.tables.notifications import alarms as alarms
from scheduler.store.tables.notifications import announcements as announcements
from scheduler.store.tables.notifications import letters as letters
from scheduler.store.tables.notifications import mailboxes as mailboxes
from scheduler.store.tables.notifications import views as views
from scheduler.store.tables.profiles import profile_columns as profile_columns
from scheduler.store.tables.profiles import profiles as profiles
from scheduler.store.tables.registry import schema_heads as schema_heads
from scheduler.store.tables.registry import schema_readings as schema_readings
from scheduler.store.tables.registry import schemas as schemas
from scheduler.store.tables.retention import retention as retention
from scheduler.store.tables.scheduling import FLAWED as FLAWED
from scheduler.store.tables.scheduling import NAMING as NAMING
from scheduler.store.tables.scheduling import PARTITIONED as PARTITIONED
from scheduler.store.tables.scheduling import STEERING as STEERING
from scheduler.store.tables.scheduling import UNSUCCESSFUL as UNSUCCESSFUL
from scheduler.store.tables.scheduling import cursors as cursors
from scheduler.store.tables.scheduling import dataset_states as dataset_states
from scheduler.store.tables.scheduling import events as events
from scheduler.store.tables.scheduling import job_states as job_states
from scheduler.store.tables.scheduling import lease as lease
from scheduler.store.tables.scheduling import members as members
from scheduler.store.tables.scheduling import requests as requests
from scheduler.store.tables.scheduling import run_versions as run_versions
from scheduler.store.tables.scheduling import runs as runs
from scheduler.store.tables.scheduling import tasks as tasks
from scheduler.store.tables.scheduling import versions as versions
from scheduler.store.tables.scheduling import workspace as workspace
from scheduler.store.tables.workers import claims as claims
from scheduler.store.tables.workers import workers as workers

#: The newest migration. Alembic is slow to import, so it is loaded only if the store differs.
REVISION = "0001"
