"""The one clock that all machines on a PostgreSQL store have in common."""

from sqlalchemy import Double, cast, func

SERVER_NOW = cast(func.extract("epoch", func.clock_timestamp()), Double)
