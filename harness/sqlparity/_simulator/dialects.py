"""The dialects that are simulated. Each has its `model` in the folder of its name."""

from sqlparity._simulator.oracle import dialect as oracle
from sqlparity._simulator.tsql import dialect as tsql

DIALECTS = {each.target: each for each in (tsql.DIALECT, oracle.DIALECT)}
