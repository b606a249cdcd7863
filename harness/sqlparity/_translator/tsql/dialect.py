"""T-SQL as a source."""

from sqlparity._core.targets import Target
from sqlparity._syntax.tsql.parser import Parser
from sqlparity._translator.common.dialect import Dialect
from sqlparity._translator.common.scopes import Rules
from sqlparity._translator.tsql.clauses.rules import Clauses
from sqlparity._translator.tsql.values.rules import Values

DIALECT = Dialect(Target.TSQL, Parser, usual_schema="dbo")
RULES = Rules(Values(), Clauses())
