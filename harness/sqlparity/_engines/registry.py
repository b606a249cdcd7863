"""The servers that we can speak to."""

from sqlparity._core.targets import Target
from sqlparity._engines.oracle import facts as oracle
from sqlparity._engines.postgres import facts as postgres
from sqlparity._engines.tsql import facts as tsql

SERVERS = {Target.POSTGRES: postgres.FACTS, Target.TSQL: tsql.FACTS, Target.ORACLE: oracle.FACTS}
