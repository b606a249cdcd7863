"""The servers that run native topics. A run with no such topic does not import this."""

from sqlparity._core.targets import Target
from sqlparity._engines.oracle import native as oracle
from sqlparity._engines.tsql import native as tsql

NATIVES = {Target.TSQL: tsql.NATIVE, Target.ORACLE: oracle.NATIVE}
