"""Write a query once; get the same rows from PostgreSQL, SQL Server and Oracle.

The names below are the whole public API. Every module that starts with `_` is private.
"""

from sqlparity._api import AssertParity, Report, Result, run, transpile
from sqlparity._core.errors import RefusalError, SqlParityError

__all__ = ["AssertParity", "RefusalError", "Report", "Result", "SqlParityError", "run", "transpile"]
